package io.jshmem;

import io.jshmem.runtime.lock.QueueLock;
import io.jshmem.runtime.memory.Memory;

/**
 * A lock over all PEs. A thread holds it; PEs get it first come, first served; it is not reentrant. Made by {@link
 * Shmem#newLock()}.
 */
public final class GlobalLock {
    private final QueueLock lock;

    GlobalLock(Memory memory) {
        lock = new QueueLock(memory);
    }

    /** Waits for the lock, ignoring an interrupt and keeping its status. */
    public void lock() {
        lock.lock();
    }

    /** Takes the lock only if nobody holds or awaits it, and says whether it did. */
    public boolean tryLock() {
        return lock.tryLock();
    }

    /** Completes the default context's operations, so that the next holder sees them, and passes the lock on. */
    public void unlock() {
        lock.unlock();
    }

    /** Collective. Ends the lock, which nobody may hold. */
    public void free() {
        lock.free();
    }
}
