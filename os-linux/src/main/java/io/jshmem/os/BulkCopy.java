package io.jshmem.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.locks.LockSupport;

/**
 * {@link MemorySegment#copy}, by the quicker of two routines. For sizes that live in the second-level cache the JVM's
 * vector loop takes up to a third longer than libc, depending on where the pages lie; below and above, it wins.
 *
 * <p>The JVM turns a fault in its own copy into an error, but dies of one in libc. So libc gets only memory that cannot
 * fault: Java arrays and the symmetric heap. Any other may be a file that was cut, or whose disk is full.
 */
public final class BulkCopy {
    private static final long LIBC_FROM = 48 << 10;
    private static final long LIBC_UP_TO = 2 << 20;
    private static final long RETRY_NANOS = 100_000;

    /** A copy takes under a millisecond, but its thread may have to wait for a core. */
    private static final long LONGEST_HOLD_NANOS = 5_000_000_000L;

    private BulkCopy() {}

    /** Checks bounds, rights and lifetime as {@link MemorySegment#copy} does. Neither arena can close meanwhile. */
    public static void copy(MemorySegment source, long from, MemorySegment destination, long to, long bytes) {
        if (bytes < LIBC_FROM
                || bytes > LIBC_UP_TO
                || !NativeAccess.isAvailable()
                || destination.isReadOnly()
                || mayFault(source)
                || mayFault(destination)) {
            MemorySegment.copy(source, JAVA_BYTE, from, destination, JAVA_BYTE, to, bytes);
            if (bytes >= LIBC_FROM || source.isMapped() || destination.isMapped()) {
                MemoryFaults.raisePending();
            }
            return;
        }
        try {
            Libc.MEMMOVE.invokeExact(destination.asSlice(to, bytes), source.asSlice(from, bytes), bytes);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a downcall throws no checked exception", e);
        }
    }

    private static boolean mayFault(MemorySegment memory) {
        return memory.isNative() && !MappedRange.holds(memory);
    }

    /** Closes a shared arena once no copy holds it. It still throws if other native code holds it for seconds. */
    public static void closeAfterCopies(Arena arena) {
        long start = System.nanoTime();
        while (true) {
            try {
                arena.close();
                return;
            } catch (IllegalStateException held) {
                if (!arena.scope().isAlive() || System.nanoTime() - start > LONGEST_HOLD_NANOS) {
                    throw held;
                }
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
    }

    /** Linked at the first large copy, to spare start-up. */
    private static final class Libc {
        static final MethodHandle MEMMOVE = Linker.nativeLinker()
                .downcallHandle(
                        Linker.nativeLinker().defaultLookup().findOrThrow("memmove"),
                        FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG),
                        Linker.Option.critical(true));
    }
}
