package io.jshmem.junit;

import io.jshmem.Shmem;
import io.jshmem.ShmemException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.ReflectionSupport;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** Replaces JUnit's one call of a test method by a job that calls it on every PE. */
final class TestJob implements InvocationInterceptor, ParameterResolver {
    private static final boolean DEBUGGING = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .anyMatch(option -> option.startsWith("-agentlib:jdwp") || option.startsWith("-Xrunjdwp"));

    private final ShmemTest test;
    private final int pes;
    private final boolean checksOrdering;
    private final long seed;

    TestJob(ShmemTest test, int pes) {
        this.test = test;
        this.pes = pes;
        boolean seeded = test.seed() != ShmemTest.ANY_SEED;
        checksOrdering = test.checkOrdering() || seeded;
        // Drawn here and not by the job, so that a failure can name it.
        seed = seeded ? test.seed() : ThreadLocalRandom.current().nextInt(1_000_000_000);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Shmem.class;
    }

    /** Leaves a gap for each PE to fill. */
    @Override
    public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (!parameter.getDeclaringExecutable().equals(context.getTestMethod().orElse(null))) {
            throw new ParameterResolutionException(
                    parameter.getDeclaringExecutable().getName()
                            + " runs once, outside the job, so it cannot take a Shmem. Call it from the @ShmemTest method.");
        }
        return null;
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context) {
        invocation.skip();
        try {
            builder().runThreads(pes, shmem -> runOn(shmem, call));
        } catch (ShmemException e) {
            if (e.getCause() instanceof TimeoutException hang) {
                throw new AssertionError(
                        hang.getMessage() + "\nIf it is only slow, raise the timeout of @ShmemTest." + seedNote(), e);
            }
            throw e;
        }
    }

    private Shmem.Builder builder() {
        Shmem.Builder builder = Shmem.builder().set("bootstrap.threads.timeout", test.timeout());
        if (checksOrdering) {
            builder.set("runtime.check-ordering", Long.toString(seed));
        }
        for (String setting : test.settings()) {
            int equals = setting.indexOf('=');
            if (equals < 0) {
                throw new ExtensionConfigurationException(
                        "@ShmemTest has the setting \"" + setting + "\". Write it as key=value.");
            }
            builder.set(
                    setting.substring(0, equals).strip(),
                    setting.substring(equals + 1).strip());
        }
        return DEBUGGING ? builder.set("bootstrap.threads.timeout", "0") : builder;
    }

    private void runOn(Shmem shmem, ReflectiveInvocationContext<Method> call) {
        Object[] arguments = call.getArguments().toArray();
        Class<?>[] types = call.getExecutable().getParameterTypes();
        for (int i = 0; i < types.length; i++) {
            if (types[i] == Shmem.class) {
                arguments[i] = shmem;
            }
        }
        String where = "PE " + shmem.myPe() + " of " + pes;
        try {
            var _ = ReflectionSupport.invokeMethod(
                    call.getExecutable(), call.getTarget().orElse(null), arguments);
        } catch (TestAbortedException e) {
            throw e;
        } catch (AssertionError e) {
            throw reworded(e, where + (e.getMessage() == null ? "" : ": " + e.getMessage()) + seedNote());
        } catch (Throwable e) {
            throw withStackOf(e, new RuntimeException(where + " threw " + e + seedNote(), e));
        }
    }

    /** Keeps the two values, for an IDE's comparison. */
    private static AssertionError reworded(AssertionError failure, String message) {
        return withStackOf(
                failure,
                failure instanceof AssertionFailedError pair && pair.isExpectedDefined() && pair.isActualDefined()
                        ? new AssertionFailedError(message, pair.getExpected(), pair.getActual(), failure)
                        : new AssertionFailedError(message, failure));
    }

    /** So that tools point at the test's line. */
    private static <T extends Throwable> T withStackOf(Throwable original, T wrapper) {
        wrapper.setStackTrace(original.getStackTrace());
        return wrapper;
    }

    private String seedNote() {
        return checksOrdering ? "\nOrdering was checked with seed = " + seed + "." : "";
    }
}
