package io.jshmem.spml.ucx;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * Starts one channel's operations, and remembers the last to each PE for fence and quiet.
 *
 * <p>UCX's own fence is of no use: it covers the whole worker, and either blocks inside the library or orders only within
 * one lane. Ours holds a write back until it cannot overtake, which may take a flush of that one endpoint.
 */
final class Sequencer {
    private final Worker worker;

    /** Under the worker's lock. An entry goes once it has completed. */
    private final Map<Endpoint, Mark> marks = new LinkedHashMap<>();

    private static final class Mark {
        long last;
        long fenced;
    }

    private record Due(Endpoint endpoint, long ticket) {}

    Sequencer(Worker worker) {
        this.worker = worker;
    }

    /**
     * Starts an operation, or releases it and throws. Returns its ticket.
     *
     * @param attended whether the caller goes on to wait until it has taken effect, so that quiet need not
     */
    long start(Endpoint endpoint, Operation operation, UcxKey key, long offset, boolean attended) {
        try {
            for (long hindrance = tryStart(endpoint, operation, key, offset, attended);
                    hindrance != 0;
                    hindrance = tryStart(endpoint, operation, key, offset, attended)) {
                endpoint.awaitAhead(hindrance);
            }
            return operation.ticket;
        } finally {
            if (operation.ticket == 0) {
                operation.release();
            }
        }
    }

    /** Returns 0, or a ticket to wait for first. For a lost peer that never completes, and the wait throws. */
    private long tryStart(Endpoint endpoint, Operation operation, UcxKey key, long offset, boolean attended) {
        worker.enter();
        try {
            Mark mark = marks.get(endpoint);
            if (mark != null && operation.kind != Operation.Kind.GET && !endpoint.isAhead(mark.fenced)) {
                return mark.fenced;
            }
            if (!endpoint.start(operation, key, offset)) {
                return Long.MAX_VALUE;
            }
            if (!attended) {
                if (mark == null) {
                    mark = new Mark();
                    marks.put(endpoint, mark);
                }
                mark.last = operation.ticket;
                worker.leaveUnattended();
            }
            return 0;
        } finally {
            worker.unlock();
        }
    }

    void fence() {
        worker.enter();
        try {
            marks.values().forEach(mark -> mark.fenced = mark.last);
        } finally {
            worker.unlock();
        }
    }

    void quiet(IntPredicate pes) {
        List<Due> due = new ArrayList<>();
        worker.enter();
        try {
            for (Iterator<Map.Entry<Endpoint, Mark>> all = marks.entrySet().iterator(); all.hasNext(); ) {
                Map.Entry<Endpoint, Mark> entry = all.next();
                Endpoint endpoint = entry.getKey();
                long last = entry.getValue().last;
                if (endpoint.hasCompleted(last)) {
                    all.remove();
                } else if (pes.test(endpoint.pe())) {
                    endpoint.flushUpTo(last);
                    due.add(new Due(endpoint, last));
                }
            }
        } finally {
            worker.unlock();
        }
        for (Due next : due) {
            next.endpoint().awaitCompleted(next.ticket());
        }
    }
}
