package io.jshmem.launcher.job;

import io.jshmem.runtime.local.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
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

    /** PEs that wait alike share a row. */
    String table() {
        Map<String, List<Integer>> groups = new LinkedHashMap<>();
        pes.forEach(pe -> groups.computeIfAbsent(row(pe), _ -> new ArrayList<>()).add(pe.rank));
        Map<String, String> rows = new LinkedHashMap<>();
        rows.put("PE", "waits for");
        groups.forEach((row, ranks) -> rows.put(Words.ranges(ranks), row));
        int width = rows.keySet().stream().mapToInt(String::length).max().orElseThrow();
        StringBuilder table = new StringBuilder();
        rows.forEach((ranks, row) -> table.append("\n  ")
                .append(ranks)
                .append(" ".repeat(width - ranks.length() + 2))
                .append(row));
        return table.toString();
    }

    private String row(Pe pe) {
        if (pe.ended()) {
            return "nothing: it has ended";
        }
        Optional<String> answer = answers.get(pe.rank);
        if (answer == null && pe.link != null) {
            return "unknown: it does not answer, and may be stopped";
        }
        if (!pe.inJob) {
            return pe.joins == 0 ? "nothing: it has not joined the job" : "nothing: it has shut down";
        }
        String otherwise = pe.inFence ? "the other PEs, to start up or shut down" : "nothing: it computes";
        return answer == null ? otherwise : answer.orElse(otherwise);
    }

    private void complete() {
        if (!complete) {
            complete = true;
            whenComplete.accept(this);
        }
    }
}
