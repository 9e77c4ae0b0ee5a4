package io.jshmem.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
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
 * As {@link LibcFunction}, for a call that reaches a user's buffer through a struct. The buffer travels as a spare
 * argument, so the JVM checks its arena and keeps that from closing during the call. The shape is linked at first use.
 */
public final class PinningFunction {
    private static final StructLayout CALL_STATE = Linker.Option.captureStateLayout();
    private static final long ERRNO = CALL_STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(
                            JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS),
                    Linker.Option.captureCallState("errno"),
                    Linker.Option.firstVariadicArg(1));

    private final MemorySegment address;

    /** A function whose result, if it succeeds, fits a C {@code int}. */
    public PinningFunction(String name) {
        address = Linker.nativeLinker().defaultLookup().findOrThrow(name);
    }

    /** Passes five arguments and a zero. Returns the result, or minus errno. */
    public int call(MemorySegment pinned, long a, long b, long c, long d, long e) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(CALL_STATE);
            int result = (int) (long) CALL.invokeExact(address, state, a, b, c, d, e, 0L, pinned);
            return result == -1 ? -state.get(JAVA_INT, ERRNO) : result;
        } catch (RuntimeException | Error failure) {
            throw failure;
        } catch (Throwable failure) {
            throw new AssertionError("a downcall throws no checked exception", failure);
        }
    }
}
