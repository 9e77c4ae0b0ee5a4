package io.jshmem.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * A function of up to nine integer or pointer arguments. All share one downcall handle, for the reasons that {@link
 * LibcFunction} gives; this one captures no errno and allocates nothing. Any call may make upcalls.
 * Pointers go as addresses, so the caller keeps their memory alive, and it narrows the result to the C type.
 *
 * @param address where the function is
 */
public record NativeFunction(MemorySegment address) {
    private static final int MOST_ARGUMENTS = 9;
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                    JAVA_LONG));

    /** Spare arguments are ignored. */
    public long call(long a, long b, long c, long d, long e, long f, long g, long h, long i) {
        try {
            return (long) CALL.invokeExact(address, a, b, c, d, e, f, g, h, i);
        } catch (RuntimeException | Error failure) {
            throw failure;
        } catch (Throwable failure) {
            throw new AssertionError("a downcall throws no checked exception", failure);
        }
    }

    /** With seven arguments. */
    public long call(long a, long b, long c, long d, long e, long f, long g) {
        return call(a, b, c, d, e, f, g, 0, 0);
    }

    /** With four arguments. */
    public long call(long a, long b, long c, long d) {
        return call(a, b, c, d, 0, 0, 0);
    }

    /** With three arguments. */
    public long call(long a, long b, long c) {
        return call(a, b, c, 0);
    }

    /** With two arguments. */
    public long call(long a, long b) {
        return call(a, b, 0);
    }

    /** With one argument. */
    public long call(long a) {
        return call(a, 0);
    }

    /** With any number of arguments, off the hot path. */
    public long apply(long... arguments) {
        long[] a = Arrays.copyOf(arguments, MOST_ARGUMENTS);
        return call(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8]);
    }
}
