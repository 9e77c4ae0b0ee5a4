package io.jshmem.os;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** A {@link Futex} without native calls. All who share a word are then threads of this JVM. */
final class JavaFutex {
    private static final VarHandle WORD = ValueLayout.JAVA_INT.varHandle();

    /** The address on which each sleeps. */
    private static final Map<Thread, Long> SLEEPERS = new ConcurrentHashMap<>();

    private JavaFutex() {}

    static void await(MemorySegment memory, long offset, int expected, long nanos) {
        // The kernel's sleep ignores the status, and a set one would make this a busy loop.
        boolean interrupted = Thread.interrupted();
        SLEEPERS.put(Thread.currentThread(), memory.address() + offset);
        try {
            if ((int) WORD.getVolatile(memory, offset) == expected) {
                LockSupport.parkNanos(nanos);
            }
        } catch (IllegalStateException _) {
            // The word's memory is gone, which only ends the kernel's sleep too.
        } finally {
            SLEEPERS.remove(Thread.currentThread());
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    static void wakeAll(MemorySegment memory, long offset) {
        long word = memory.address() + offset;
        VarHandle.fullFence();
        SLEEPERS.forEach((thread, address) -> {
            if (address == word) {
                LockSupport.unpark(thread);
            }
        });
    }
}
