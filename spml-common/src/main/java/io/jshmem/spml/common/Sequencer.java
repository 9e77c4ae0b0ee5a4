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
 * <p>A fence holds a write back until it cannot overtake, which may take a flush of that one connection.
 */
final class Sequencer {
    private final Engine engine;

    /** Under the engine's lock. An entry goes once it has completed. */
    private final Map<Connection, Mark> marks = new LinkedHashMap<>();

    private static final class Mark {
        long last;
        long fenced;
    }

    private record Due(Connection connection, long ticket) {}

    Sequencer(Engine engine) {
        this.engine = engine;
    }

    /**
     * Starts a transfer, or releases it and throws. Returns its ticket.
     *
     * @param awaited whether the caller goes on to wait until it has taken effect, so that quiet need not
     */
    long start(Connection connection, Transfer transfer, StagedKey key, long offset, boolean awaited) {
        try {
            for (Runnable wait = tryStart(connection, transfer, key, offset, awaited);
                    wait != null;
                    wait = tryStart(connection, transfer, key, offset, awaited)) {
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
    private @Nullable Runnable tryStart(
            Connection connection, Transfer transfer, StagedKey key, long offset, boolean awaited) {
        engine.enter();
        try {
            Mark mark = marks.get(connection);
            long after = mark == null || transfer.kind == Transfer.Kind.GET
                    ? transfer.after
                    : Math.max(transfer.after, mark.fenced);
            if (!connection.hasCompleted(after)) {
                if (!connection.keepsOrderFor(transfer)) {
                    return () -> connection.complete(after);
                }
                if (!connection.hasRetired(after)) {
                    return () -> connection.awaitRetired(after);
                }
            }
            if (!connection.start(transfer, key, offset)) {
                return () -> connection.awaitRetired(Long.MAX_VALUE);
            }
            if (!awaited) {
                if (mark == null) {
                    mark = new Mark();
                    marks.put(connection, mark);
                }
                mark.last = transfer.ticket;
                engine.startedInBackground();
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
            for (Iterator<Map.Entry<Connection, Mark>> all = marks.entrySet().iterator(); all.hasNext(); ) {
                Map.Entry<Connection, Mark> entry = all.next();
                Connection connection = entry.getKey();
                long last = entry.getValue().last;
                if (connection.hasCompleted(last)) {
                    all.remove();
                } else if (pes.test(connection.pe())) {
                    connection.flushUpTo(last);
                    due.add(new Due(connection, last));
                }
            }
        } finally {
            engine.unlock();
        }
        for (Due next : due) {
            next.connection().awaitCompleted(next.ticket());
        }
    }
}
