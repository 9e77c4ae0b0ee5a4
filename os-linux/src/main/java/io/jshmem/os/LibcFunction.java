package io.jshmem.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.invoke.MethodHandle;

/**
 * A libc function of up to seven integer or pointer arguments that reports failure as -1 and errno.
 *
 * <p>All share one downcall handle, since linking each shape costs milliseconds of start-up. That is sound on x86-64 and
 * AArch64 Linux, where such arguments travel alike whatever their width, variadic or not, and spare ones are ignored.
 * Pointers go as addresses, so the caller keeps their memory alive.
 */
public final class LibcFunction {
    private static final StructLayout CALL_STATE = Linker.Option.captureStateLayout();
    private static final long ERRNO = CALL_STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(
                            JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.captureCallState("errno"),
                    Linker.Option.firstVariadicArg(1));

    private final MemorySegment address;
    private final boolean returnsInt;

    private LibcFunction(String name, boolean returnsInt) {
        this.address = Linker.nativeLinker().defaultLookup().findOrThrow(name);
        this.returnsInt = returnsInt;
    }

    /** A function that returns a C {@code int}. */
    public static LibcFunction returningInt(String name) {
        return new LibcFunction(name, true);
    }

    /** A function that returns a {@code long}, a size or a pointer. */
    public static LibcFunction returningLong(String name) {
        return new LibcFunction(name, false);
    }

    /** Returns the result, or minus errno on failure. */
    public long call(long... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(CALL_STATE);
            long raw = (long) CALL.invokeExact(
                    address,
                    state,
                    at(arguments, 0),
                    at(arguments, 1),
                    at(arguments, 2),
                    at(arguments, 3),
                    at(arguments, 4),
                    at(arguments, 5),
                    at(arguments, 6));
            long result = returnsInt ? (int) raw : raw;
            return result == -1 ? -state.get(JAVA_INT, ERRNO) : result;
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a downcall throws no checked exception", e);
        }
    }

    private static long at(long[] arguments, int index) {
        return index < arguments.length ? arguments[index] : 0;
    }
}
