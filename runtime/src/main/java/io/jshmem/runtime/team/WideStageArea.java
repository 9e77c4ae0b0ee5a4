package io.jshmem.runtime.team;

import io.jshmem.memheap.Segment;
import io.jshmem.spi.NoMemoryException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;

/** The memory behind {@link WideStages}. A PE has one for all its teams, in its private area, and backs it on first use. */
public final class WideStageArea {
    public static final long BYTES = 2L * WideStages.BYTES;

    private final Segment first;
    private final long start;
    private final AtomicBoolean taken = new AtomicBoolean();

    public WideStageArea(Segment first, long start) {
        this.first = first;
        this.start = start;
    }

    /** False if another team's collective holds it, or it cannot be backed. */
    boolean tryTake() {
        try {
            first.commit(start, BYTES);
        } catch (NoMemoryException _) {
            return false;
        }
        return taken.compareAndSet(false, true);
    }

    void giveBack() {
        taken.set(false);
    }

    /** That of a PE in our own group. */
    MemorySegment of(int pe) {
        return Objects.requireNonNull(first.peer(pe).memory()).asSlice(start, BYTES);
    }
}
