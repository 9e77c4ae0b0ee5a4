package io.jshmem.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Cross-memory attach: copies to and from the memory of another process. */
public final class CrossMemory {
    static final long PR_SET_PTRACER = 0x59616d61;

    /** For {@link #allowTracer}: every process that the classic rules let in. */
    public static final long ANY_TRACER = -1;

    /** For {@link #allowTracer}: ancestors only, as at the start. */
    public static final long NO_TRACER = 0;

    private static final LibcFunction READ = LibcFunction.returningLong("process_vm_readv");
    private static final LibcFunction WRITE = LibcFunction.returningLong("process_vm_writev");

    /** Apart, so that a job without windows never links them. */
    private static final class Pinning {
        static final PinningFunction READ = new PinningFunction("process_vm_readv");
        static final PinningFunction WRITE = new PinningFunction("process_vm_writev");
    }

    private CrossMemory() {}

    /** This process, as its own PID namespace numbers it. */
    public static int pid() {
        return (int) LibcFunction.returningInt("getpid").call();
    }

    /** The process that started this one. */
    public static int parentPid() {
        return (int) LibcFunction.returningInt("getppid").call();
    }

    /** Tells Yama to let a process and its descendants in. Without Yama it does nothing. */
    public static void allowTracer(long pid) {
        LibcFunction.returningInt("prctl").call(PR_SET_PTRACER, pid);
    }

    /**
     * Copies native {@code local} to {@code address} in a process if {@code outward}, else from there. Returns the
     * bytes moved, which may be too few and are under 2 GiB, or minus errno.
     */
    public static long copy(int pid, long address, MemorySegment local, boolean outward) {
        try (Arena arena = Arena.ofConfined()) {
            long vectors = vectors(arena, local, address);
            return (outward ? Pinning.WRITE : Pinning.READ).call(local, pid, vectors, 1, vectors + 2 * Long.BYTES, 1);
        }
    }

    /** As {@link #copy}, with no cost at start-up, for memory that the caller keeps alive. */
    public static long copyUnpinned(int pid, long address, MemorySegment local, boolean outward) {
        try (Arena arena = Arena.ofConfined()) {
            long vectors = vectors(arena, local, address);
            return (outward ? WRITE : READ).call(pid, vectors, 1, vectors + 2 * Long.BYTES, 1, 0);
        }
    }

    /** Two of {@code struct iovec}: the local one, then the remote one. */
    private static long vectors(Arena arena, MemorySegment local, long address) {
        return arena.allocateFrom(JAVA_LONG, local.address(), local.byteSize(), address, local.byteSize())
                .address();
    }
}
