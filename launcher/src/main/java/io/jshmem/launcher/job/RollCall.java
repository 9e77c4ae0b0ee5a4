package io.jshmem.launcher.job;

import io.jshmem.runtime.bootstrap.WaitTable;
import io.jshmem.runtime.local.Message;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Asks every PE what it waits for, and makes one table of the answers. */
final class RollCall {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final List<Pe> pes;
    private final Consumer<RollCall> whenComplete;
    private final Map<Integer, Optional<String>> answers = new HashMap<>();
    private boolean complete;

    RollCall(List<Pe> pes, Consumer<RollCall> whenComplete) {
        this.pes = pes;
        this.whenComplete = whenComplete;
    }

    void start(EventLoop loop) {
        pes.forEach(pe -> pe.send(new Message.Query()));
        loop.after(pes.stream().allMatch(pe -> pe.link == null) ? Duration.ZERO : PATIENCE, this::complete);
    }

    void answer(Pe pe, Optional<String> what) {
        answers.put(pe.rank, what);
        if (pes.stream().allMatch(each -> each.link == null || answers.containsKey(each.rank))) {
            complete();
        }
    }

    /** False if some PE has gone on since it said that it was stalled. */
    boolean allWait() {
        return answers.values().stream().allMatch(Optional::isPresent);
    }

    /** It starts with a line break, to follow a headline. */
    String table() {
        return "\n" + WaitTable.render(pes.stream().map(this::row).toList());
    }

    private Optional<String> row(Pe pe) {
        if (pe.ended()) {
            return Optional.of("nothing: it has ended");
        }
        if (pe.link != null && !answers.containsKey(pe.rank)) {
            return Optional.of("unknown: it does not answer, and may be stopped");
        }
        if (!pe.inJob) {
            return Optional.of(pe.joins == 0 ? "nothing: it has not joined the job" : "nothing: it has shut down");
        }
        return pe.inFence
                ? Optional.of("the other PEs, to start up or shut down")
                : answers.getOrDefault(pe.rank, Optional.empty());
    }

    private void complete() {
        if (!complete) {
            complete = true;
            whenComplete.accept(this);
        }
    }
}
