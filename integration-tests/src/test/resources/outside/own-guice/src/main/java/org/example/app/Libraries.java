package org.example.app;

import com.google.inject.Guice;
import com.google.inject.Module;
import com.google.inject.matcher.Matchers;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.jshmem.Shmem;
import java.util.Arrays;
import org.objectweb.asm.Opcodes;

/** Uses what only its own versions of Guice, Config, ASM and picocli do. */
public final class Libraries {
    public static class Greeter {
        private final Config config;

        /** Guice 7 no longer knows this annotation. */
        @javax.inject.Inject
        public Greeter(Config config) {
            this.config = config;
        }

        public String greet() {
            return config.getString("app.greeting");
        }
    }

    static String describe(Shmem shmem) {
        // Interception needs the generated classes that jshmem turns off for its own Guice.
        Module module = binder -> {
            binder.bind(Config.class).toInstance(ConfigFactory.load());
            binder.bindInterceptor(Matchers.only(Greeter.class), Matchers.any(), call -> call.proceed() + "!");
        };
        boolean newer = Arrays.toString(Config.class.getMethods()).contains("getMemorySize")
                || Arrays.toString(Opcodes.class.getFields()).contains("ASM9")
                || ClassLoader.getSystemResource("picocli/CommandLine$ScopeType.class") != null;
        return "sum " + Sum.total(shmem) + ", "
                + Guice.createInjector(module).getInstance(Greeter.class).greet() + " newer " + newer + ", too large "
                + tooLarge(shmem);
    }

    /** True if jshmem has read application.conf. */
    private static boolean tooLarge(Shmem shmem) {
        try {
            shmem.allocateBytes(100 << 20).free();
            return false;
        } catch (io.jshmem.HeapExhaustedException e) {
            return true;
        }
    }

    public static void main(String[] args) {
        Shmem.run(shmem -> IO.println(describe(shmem)));
    }
}
