package io.jshmem.spml.common;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Starts one channel's operations, and remembers the last to each PE for fence and quiet.
 *
 * <p>A fence holds a write back until it cannot overtake, which may take a flush of that one line.
 */
final class Sequencer {
    private final Engine engine;

    /** Under the engine's lock. An entry goes once it has completed. */
    private final Map<Line, Mark> marks = new LinkedHashMap<>();

    private static final class Mark {
        long last;
        long fenced;
    }

    private record Due(Line line, long ticket) {}

    Sequencer(Engine engine) {
        this.engine = engine;
    }

    /**
     * Starts a transfer, or releases it and throws. Returns its ticket.
     *
     * @param attended whether the caller goes on to wait until it has taken effect, so that quiet need not
     */
    long start(Line line, Transfer transfer, StagedKey key, long offset, boolean attended) {
        try {
            for (Runnable wait = tryStart(line, transfer, key, offset, attended);
                    wait != null;
                    wait = tryStart(line, transfer, key, offset, attended)) {
                wait.run();
            }
            return transfer.ticket;
        } finally {
            if (transfer.ticket == 0) {
                transfer.release();
            }
        }
    }

    /** Returns null, or a wait that must come first. For a lost peer that wait throws. */
    private @Nullable Runnable tryStart(Line line, Transfer transfer, StagedKey key, long offset, boolean attended) {
        engine.enter();
        try {
            Mark mark = marks.get(line);
            long after = mark == null || transfer.kind == Transfer.Kind.GET
                    ? transfer.after
                    : Math.max(transfer.after, mark.fenced);
            if (!line.hasCompleted(after)) {
                if (!line.keepsOrderFor(transfer)) {
                    return () -> line.complete(after);
                }
                if (!line.hasRetired(after)) {
                    return () -> line.awaitRetired(after);
                }
            }
            if (!line.start(transfer, key, offset)) {
                return () -> line.awaitRetired(Long.MAX_VALUE);
            }
            if (!attended) {
                if (mark == null) {
                    mark = new Mark();
                    marks.put(line, mark);
                }
                mark.last = transfer.ticket;
                engine.leaveUnattended();
            }
            return null;
        } finally {
            engine.unlock();
        }
    }

    void fence() {
        engine.enter();
        try {
            marks.values().forEach(mark -> mark.fenced = mark.last);
        } finally {
            engine.unlock();
        }
    }

    void quiet(IntPredicate pes) {
        List<Due> due = new ArrayList<>();
        engine.enter();
        try {
            for (Iterator<Map.Entry<Line, Mark>> all = marks.entrySet().iterator(); all.hasNext(); ) {
                Map.Entry<Line, Mark> entry = all.next();
                Line line = entry.getKey();
                long last = entry.getValue().last;
                if (line.hasCompleted(last)) {
                    all.remove();
                } else if (pes.test(line.pe())) {
                    line.flushUpTo(last);
                    due.add(new Due(line, last));
                }
            }
        } finally {
            engine.unlock();
        }
        for (Due next : due) {
            next.line().awaitCompleted(next.ticket());
        }
    }
}
