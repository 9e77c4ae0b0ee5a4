package io.jshmem.os;

/**
 * A load or store in a mapped file that was cut does not throw at once: the JVM raises the {@link InternalError} at its
 * next safe moment, which may lie outside the caller's {@code try}.
 */
public final class MemoryFaults {
    private static final Object NEVER_LOCKED = new Object();

    private MemoryFaults() {}

    /** Throws the error of any fault that this thread has met. Any call into the VM does that, and this one is cheap. */
    public static void raisePending() {
        if (Thread.holdsLock(NEVER_LOCKED)) {
            throw new AssertionError("nobody takes this lock");
        }
    }
}
