package io.jshmem.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Sleeping on a 32-bit word that processes share. If the word is unmapped meanwhile, the kernel only returns an error. */
public final class Futex {
    static final long SYS_FUTEX = "aarch64".equals(System.getProperty("os.arch")) ? 98 : 202;
    static final long WAIT = 0;
    static final long WAKE = 1;

    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private Futex() {}

    /** Sleeps while the word holds {@code expected}, for at most {@code nanos}. It may return early. */
    public static void await(MemorySegment memory, long offset, int expected, long nanos) {
        if (!NativeAccess.isAvailable()) {
            JavaFutex.await(memory, offset, expected, nanos);
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment timespec = arena.allocate(JAVA_LONG, 2);
            timespec.setAtIndex(JAVA_LONG, 0, nanos / NANOS_PER_SECOND);
            timespec.setAtIndex(JAVA_LONG, 1, nanos % NANOS_PER_SECOND);
            Libc.SYSCALL.call(SYS_FUTEX, memory.address() + offset, WAIT, expected, timespec.address());
        }
    }

    /** Wakes every thread that sleeps on the word. */
    public static void wakeAll(MemorySegment memory, long offset) {
        if (NativeAccess.isAvailable()) {
            Libc.SYSCALL.call(SYS_FUTEX, memory.address() + offset, WAKE, Integer.MAX_VALUE);
        } else {
            JavaFutex.wakeAll(memory, offset);
        }
    }

    private static final class Libc {
        static final LibcFunction SYSCALL = LibcFunction.returningLong("syscall");
    }
}
