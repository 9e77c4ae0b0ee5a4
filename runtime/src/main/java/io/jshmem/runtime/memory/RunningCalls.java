package io.jshmem.runtime.memory;

import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * Counts the calls under way on one storage that are more than a single load or store. A call enters, and only then
 * checks that the storage is live. The thread that made the storage counts without an atomic instruction, so another
 * can trust the count only after {@link OtherThreads#refresh()}.
 */
public final class RunningCalls implements AutoCloseable {
    private static final AtomicIntegerFieldUpdater<RunningCalls> OF_OTHERS =
            AtomicIntegerFieldUpdater.newUpdater(RunningCalls.class, "ofOthers");

    private final long maker = Thread.currentThread().threadId();
    private int ofMaker;
    private volatile int ofOthers;

    RunningCalls enter() {
        count(1);
        return this;
    }

    /** Leaves a call. */
    @Override
    public void close() {
        VarHandle.releaseFence();
        count(-1);
    }

    boolean wasMadeByThisThread() {
        return Thread.currentThread().threadId() == maker;
    }

    boolean isEmpty() {
        return ofOthers == 0 && ofMaker == 0;
    }

    private void count(int change) {
        if (wasMadeByThisThread()) {
            ofMaker += change;
        } else {
            OF_OTHERS.addAndGet(this, change);
        }
    }
}
