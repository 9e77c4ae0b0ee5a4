package io.jshmem.launcher.job;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Numbers as they read in a message. */
final class Words {
    private static final int SIGNALLED = 128;
    private static final Map<Integer, String> SIGNALS = Map.of(
            1, "SIGHUP", 2, "SIGINT", 4, "SIGILL", 6, "SIGABRT", 7, "SIGBUS", 9, "SIGKILL", 10, "SIGUSR1", 11,
            "SIGSEGV", 15, "SIGTERM");

    private Words() {}

    /** "PE 3", or "PEs 0-2,5". */
    static String pes(List<Integer> ranks) {
        return (ranks.size() == 1 ? "PE " : "PEs ") + ranges(ranks);
    }

    private static String ranges(List<Integer> ranks) {
        int[] sorted = ranks.stream().mapToInt(Integer::intValue).sorted().toArray();
        StringJoiner text = new StringJoiner(",");
        int first = 0;
        for (int i = 0; i < sorted.length; i++) {
            if (i + 1 == sorted.length || sorted[i + 1] != sorted[i] + 1) {
                text.add(first == i ? Integer.toString(sorted[i]) : sorted[first] + "-" + sorted[i]);
                first = i + 1;
            }
        }
        return text.toString();
    }

    static String duration(Duration duration) {
        return BigDecimal.valueOf(duration.toMillis(), 3).stripTrailingZeros().toPlainString() + " s";
    }

    /** The JDK reports death by a signal as 128 plus its number, as shells do. */
    static String exit(int status) {
        String signal = SIGNALS.get(status - SIGNALLED);
        return signal == null
                ? "exited with status " + status
                : "killed by signal " + (status - SIGNALLED) + " (" + signal + ")";
    }
}
