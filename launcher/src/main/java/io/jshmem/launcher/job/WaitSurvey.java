package io.jshmem.launcher.job;

import io.jshmem.runtime.bootstrap.WaitTable;
import io.jshmem.runtime.control.Message;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Asks every PE what it waits for, and makes one table of the answers. */
final class WaitSurvey {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** A silent PE that uses more processor time than this is not frozen: it may be collecting garbage. */
    private static final Duration IDLE_CPU_TIME = Duration.ofMillis(50);

    private final List<PeStatus> pes;
    private final Consumer<WaitSurvey> whenComplete;
    private final Map<Integer, Optional<String>> answers = new HashMap<>();
    private final Map<Integer, Duration> cpuTimeBefore = new HashMap<>();
    private final Set<Integer> frozen = new HashSet<>();
    private boolean complete;

    WaitSurvey(List<PeStatus> pes, Consumer<WaitSurvey> whenComplete) {
        this.pes = pes;
        this.whenComplete = whenComplete;
    }

    void start(EventLoop loop) {
        pes.forEach(pe -> pe.send(new Message.Query()));
        loop.after(PATIENCE.dividedBy(4), () -> silent().forEach(pe -> cpuTimeBefore.put(pe.rank, pe.cpuTime())));
        loop.after(pes.stream().allMatch(pe -> pe.connection == null) ? Duration.ZERO : PATIENCE, this::complete);
    }

    void answer(PeStatus pe, Optional<String> what) {
        answers.put(pe.rank, what);
        if (silent().isEmpty()) {
            complete();
        }
    }

    /** Whether it has said that it waits for nothing. */
    boolean computes(PeStatus pe) {
        return answers.containsKey(pe.rank) && answers.get(pe.rank).isEmpty();
    }

    /** Whether it neither answered nor ran. */
    boolean isFrozen(PeStatus pe) {
        return frozen.contains(pe.rank);
    }

    /** It starts with a line break, to follow a headline. */
    String table() {
        return "\n" + WaitTable.render(pes.stream().map(this::row).toList());
    }

    private Optional<String> row(PeStatus pe) {
        if (pe.ended()) {
            return Optional.of("nothing: it has ended");
        }
        if (pe.connection != null && !answers.containsKey(pe.rank)) {
            return Optional.of("unknown: it does not answer, and may be stopped");
        }
        if (!pe.inJob) {
            return Optional.of(pe.joins == 0 ? "nothing: it has not joined the job" : "nothing: it has shut down");
        }
        return pe.inFence
                ? Optional.of("the other PEs, to start up or shut down")
                : answers.getOrDefault(pe.rank, Optional.empty());
    }

    private List<PeStatus> silent() {
        return pes.stream()
                .filter(pe -> pe.connection != null && !answers.containsKey(pe.rank))
                .toList();
    }

    private void complete() {
        if (!complete) {
            complete = true;
            for (PeStatus pe : silent()) {
                Duration before = cpuTimeBefore.get(pe.rank);
                if (before != null && pe.cpuTime().minus(before).compareTo(IDLE_CPU_TIME) <= 0) {
                    frozen.add(pe.rank);
                }
            }
            whenComplete.accept(this);
        }
    }
}
