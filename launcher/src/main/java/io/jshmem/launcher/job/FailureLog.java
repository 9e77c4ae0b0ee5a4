package io.jshmem.launcher.job;

import io.jshmem.runtime.control.Message.Blame;
import io.jshmem.runtime.control.Message.Threw;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The PEs' failures in the order heard, and which of them is the cause of the others. */
final class FailureLog {
    private static final int MOST_OTHER_KINDS = 5;

    private final Map<Integer, Failure> byPe = new LinkedHashMap<>();

    /** The reason completes "PE 3 failed: ...". */
    record Failure(
            int pe, String reason, int status, @Nullable Threw threw) {
        Blame blame() {
            return threw == null ? Blame.PROGRAM : threw.blame();
        }
    }

    /** An exception explains more than what was known of its PE before. */
    void threw(int pe, Threw threw) {
        byPe.put(pe, new Failure(pe, threw.summary(), threw.blame() == Blame.CONFIGURATION ? 2 : 1, threw));
    }

    /** Any other failure. For a PE that has failed already, only a status of the program's choosing is news. */
    void add(int pe, String reason, int status) {
        Failure known = byPe.get(pe);
        if (known == null) {
            byPe.put(pe, new Failure(pe, reason, status, null));
        } else if (known.threw != null && known.blame() == Blame.PROGRAM) {
            byPe.put(pe, new Failure(pe, known.reason, status, known.threw));
        }
    }

    boolean isEmpty() {
        return byPe.isEmpty();
    }

    /** A PE may see a peer's death before the launcher does, so its complaint is the cause only for want of another. */
    Failure cause() {
        return byPe.values().stream()
                .filter(failure -> failure.blame() != Blame.PEER)
                .findFirst()
                .orElseGet(() -> byPe.values().iterator().next());
    }

    /** The cause in full, and a line for each kind of exception that other PEs met by themselves. */
    String report() {
        Failure cause = cause();
        if (cause.blame() == Blame.CONFIGURATION) {
            return cause.reason;
        }
        StringBuilder text = new StringBuilder("PE " + cause.pe + " on " + host() + " failed: ");
        text.append(cause.threw == null ? cause.reason : cause.threw.trace());
        Map<String, List<Failure>> others = new LinkedHashMap<>();
        for (Failure other : byPe.values()) {
            if (other.pe != cause.pe && other.threw != null && other.blame() != Blame.PEER) {
                others.computeIfAbsent(other.threw.type(), _ -> new ArrayList<>())
                        .add(other);
            }
        }
        others.entrySet().stream().limit(MOST_OTHER_KINDS).forEach(kind -> {
            boolean likeCause = cause.threw != null && cause.threw.type().equals(kind.getKey());
            text.append("\njshmem: ")
                    .append(Words.pes(kind.getValue().stream().map(Failure::pe).toList()))
                    .append(" also threw ")
                    .append(
                            likeCause
                                    ? "an exception of that class"
                                    : kind.getValue().getFirst().reason);
        });
        return text.toString();
    }

    /** From the kernel, as {@code InetAddress} would wait for a name server. */
    private static String host() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException _) {
            return "localhost";
        }
    }
}
