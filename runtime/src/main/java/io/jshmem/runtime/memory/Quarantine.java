package io.jshmem.runtime.memory;

import io.jshmem.memheap.SymmetricHeap;
import io.jshmem.runtime.progress.ProgressLoop;
import io.jshmem.runtime.rma.Streams;
import io.jshmem.runtime.team.TeamState;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps the place of a freed array from the next one until no thread of any PE can still reach it. Making sure of that
 * stops every thread, so it is done for many small arrays at once. All PEs hold the same arrays here, and so empty it at
 * the same call. While a thread of any PE is held up in the middle of an access, all places stay here.
 */
final class Quarantine {
    private static final int MOST_ARRAYS = 2048;
    private static final long MOST_BYTES = 8 << 20;

    private final SymmetricHeap heap;
    private final TeamState world;
    private final Streams streams;
    private final ProgressLoop waits;
    private final List<SymmetricHeap.Block> blocks = new ArrayList<>();
    private final List<RunningCalls> calls = new ArrayList<>();
    private boolean lentForGood;
    private int arraysSinceTry;
    private long bytesSinceTry;

    Quarantine(SymmetricHeap heap, TeamState world, Streams streams, ProgressLoop waits) {
        this.heap = heap;
        this.world = world;
        this.streams = streams;
        this.waits = waits;
    }

    /** Collective. Takes the block of an array that has ended. */
    void add(Storage ended, SymmetricHeap.Block block) {
        heap.retire(block);
        blocks.add(block);
        calls.add(ended.calls);
        lentForGood |= ended.lentForGood;
        bytesSinceTry += block.byteSize();
        if (++arraysSinceTry >= MOST_ARRAYS || bytesSinceTry >= MOST_BYTES) {
            tryToEmpty();
        }
    }

    boolean isEmpty() {
        return blocks.isEmpty();
    }

    /** Collective. Hands all blocks back to the heap, if all PEs know that to be safe. */
    void tryToEmpty() {
        arraysSinceTry = 0;
        bytesSinceTry = 0;
        long ended = OtherThreads.now();
        // PEs that share a JVM have all asked after this, so one look at its threads serves them.
        boolean inReach = world.voting().vote(null, lentForGood).flag();
        boolean clear = OtherThreads.awaitAccesses(ended);
        complete(calls);
        calls.clear();
        if (!world.voting().vote(null, !clear).flag()) {
            blocks.forEach(inReach ? heap::abandon : heap::free);
            blocks.forEach(heap::trimAfter);
            blocks.clear();
            lentForGood = false;
        }
    }

    /** Collective. On return no PE touches the ended storage that {@code running} belongs to, nor ever will. */
    void isolate(RunningCalls running) {
        long ended = OtherThreads.now();
        world.voting().sync();
        if (!OtherThreads.awaitAccesses(ended)) {
            waits.until(
                    () -> OtherThreads.awaitAccesses(OtherThreads.now()),
                    "another of its threads to finish an access that may be to freed memory");
        }
        complete(List.of(running));
        world.voting().sync();
    }

    /** Waits for this PE's calls, and then for the operations that they started. */
    void complete(List<RunningCalls> running) {
        for (RunningCalls each : running) {
            if (!each.isEmpty()) {
                waits.until(each::isEmpty, "another of its threads to return from a call on freed memory");
            }
        }
        streams.quietAll();
    }
}
