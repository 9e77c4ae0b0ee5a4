package io.jshmem.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Where things are in the checkout under test. */
public final class Checkout {
    /** For a JVM that ends before the optimising compiler would pay for itself. */
    public static final String QUICK_JIT = "-XX:TieredStopAtLevel=1";

    private Checkout() {}

    /** The top folder. Maven names it; an IDE runs tests in a module's folder. */
    public static Path root() {
        return Path.of(System.getProperty("checkout", "..")).toAbsolutePath().normalize();
    }

    /** A script in {@code tools}. */
    public static String tool(String name) {
        return root().resolve("tools").resolve(name).toString();
    }

    /** The command that runs {@code main} in a new JVM with this one's class path. */
    public static List<String> java(Class<?> main, String... jvmOptions) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
        command.add("-Dcheckout=" + root());
        command.addAll(List.of(jvmOptions));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        return command;
    }
}
