package io.jshmem.mca;

import io.jshmem.shaded.guava.util.concurrent.ExecutionError;
import io.jshmem.shaded.guice.Binder;
import io.jshmem.shaded.guice.ConfigurationException;
import io.jshmem.shaded.guice.Guice;
import io.jshmem.shaded.guice.Injector;
import io.jshmem.shaded.guice.Provider;
import io.jshmem.shaded.guice.ProvisionException;
import io.jshmem.shaded.guice.TypeLiteral;
import io.jshmem.shaded.guice.matcher.Matchers;
import io.jshmem.shaded.guice.spi.ConstructorBinding;
import io.jshmem.shaded.guice.spi.Message;
import io.jshmem.shaded.guice.spi.ProvisionListener;
import io.jshmem.shaded.guice.spi.TypeEncounter;
import io.jshmem.shaded.guice.spi.TypeListener;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.ComponentModule;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds one PE's modules with Guice, and closes them again. */
public final class Wiring implements AutoCloseable {
    static {
        // Guice's generated classes are defined through Unsafe, for which the JVM prints a warning.
        System.getProperties().putIfAbsent(Sources.INTERNAL + "guice_bytecode_gen_option", "DISABLED");
    }

    private final Injector injector;

    /** In the order in which their constructors ended, so each stands after all that it uses. */
    private final Deque<AutoCloseable> built = new ArrayDeque<>();

    /**
     * Makes the injector.
     *
     * @param services what constructors may ask for, {@code Settings} among it. A supplier is asked at each injection,
     *     and what it gives is not closed here.
     */
    public Wiring(Map<Class<?>, Supplier<?>> services) {
        injector = Guice.createInjector(plain -> {
            // Naming the source spares Guice a stack trace for each binding.
            Binder binder = plain.withSource(Wiring.class);
            binder.disableCircularProxies();
            binder.bindListener(Matchers.any(), new Recorder());
            binder.bindListener(Matchers.any(), new AnnotationCheck());
            services.forEach((type, supplier) -> bind(binder, type, supplier));
        });
    }

    private static <T> void bind(Binder binder, Class<T> type, Supplier<?> supplier) {
        Provider<T> provider = () -> type.cast(supplier.get());
        binder.bind(type).toProvider(provider);
    }

    /**
     * Builds a candidate's module.
     *
     * @throws RuntimeException the one that a constructor threw, or else a {@link ComponentException}
     */
    public <M extends ComponentModule> M build(Candidate<M> candidate) {
        try {
            Class<? extends M> type = candidate.moduleClass();
            ModuleAccess.grant(type);
            GuiceAnnotations.refuse(type);
            return injector.getInstance(type);
        } catch (ProvisionException e) {
            throw unwrap(candidate, e.getErrorMessages(), e);
        } catch (ConfigurationException e) {
            throw unwrap(candidate, e.getErrorMessages(), e);
        } catch (LinkageError | ExecutionError e) {
            // Guice inspects classes inside Guava's caches, which wrap a LinkageError.
            throw cannotBuild(candidate, FailureReason.describe(e), e);
        }
    }

    private static RuntimeException unwrap(Candidate<?> candidate, Collection<Message> messages, Exception guice) {
        StringJoiner reasons = new StringJoiner(" ");
        for (Message message : messages) {
            Throwable cause = message.getCause();
            if (cause instanceof RuntimeException own) {
                return own;
            }
            if (cause != null) {
                return cannotBuild(candidate, FailureReason.describe(cause), cause);
            }
            reasons.add(message.getMessage());
        }
        return cannotBuild(candidate, reasons + " Only jakarta.inject's annotations count, not Guice's own.", guice);
    }

    private static ComponentException cannotBuild(Candidate<?> candidate, String reason, Throwable cause) {
        return new ComponentException("Cannot build the " + candidate + ": " + reason, cause);
    }

    /** Closes a module now, unless it is closed already. The singletons that it used stay open for others. */
    public void discard(ComponentModule module) {
        if (forget(module)) {
            module.close();
        }
    }

    /** Closes all that was built, last first. It throws the first failure, after closing the rest. */
    @Override
    public void close() {
        Throwable first = null;
        for (AutoCloseable next = takeLast(); next != null; next = takeLast()) {
            try {
                next.close();
            } catch (Exception | Error e) {
                if (first == null) {
                    first = e;
                } else if (!first.equals(e)) {
                    first.addSuppressed(e);
                }
            }
        }
        switch (first) {
            case null -> {}
            case RuntimeException e -> throw e;
            case Error e -> throw e;
            default -> throw new ComponentException("Cannot close a component: " + first, first);
        }
    }

    private synchronized void remember(AutoCloseable closeable) {
        built.add(closeable);
    }

    @SuppressWarnings("ReferenceEquality") // a module may be a record, and equal to another
    private synchronized boolean forget(AutoCloseable closeable) {
        return built.removeIf(other -> other == closeable);
    }

    private synchronized @Nullable AutoCloseable takeLast() {
        return built.pollLast();
    }

    private static final class AnnotationCheck implements TypeListener {
        @Override
        public <T> void hear(TypeLiteral<T> type, TypeEncounter<T> encounter) {
            GuiceAnnotations.refuse(type.getRawType());
        }
    }

    private final class Recorder implements ProvisionListener {
        @Override
        public <T> void onProvision(ProvisionInvocation<T> invocation) {
            if (invocation.getBinding() instanceof ConstructorBinding<?>
                    && invocation.provision() instanceof AutoCloseable closeable) {
                remember(closeable);
            }
        }
    }
}
