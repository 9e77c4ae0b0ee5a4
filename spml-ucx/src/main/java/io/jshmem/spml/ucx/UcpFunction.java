package io.jshmem.spml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * A function of up to seven integer or pointer arguments. All share one downcall handle, for the reasons that {@link
 * io.jshmem.os.LibcFunction} gives; this one captures no errno and allocates nothing.
 */
record UcpFunction(MemorySegment address) {
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    long call(long a, long b, long c, long d, long e, long f, long g) {
        try {
            return (long) CALL.invokeExact(address, a, b, c, d, e, f, g);
        } catch (RuntimeException | Error failure) {
            throw failure;
        } catch (Throwable failure) {
            throw new AssertionError("a downcall throws no checked exception", failure);
        }
    }

    long call(long a, long b, long c) {
        return call(a, b, c, 0, 0, 0, 0);
    }

    long call(long a, long b) {
        return call(a, b, 0);
    }

    long call(long a) {
        return call(a, 0, 0);
    }

    /** For a function that returns a {@code ucs_status_t}, which is one byte. */
    int status(long a, long b, long c) {
        return (byte) call(a, b, c);
    }

    int status(long a) {
        return status(a, 0, 0);
    }
}
