package io.jshmem.runtime.startup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.memheap.Voting;
import io.jshmem.spi.bootstrap.Bootstrap;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Votes at start-up, through the launcher, as no transport exists yet. PE 0 counts the ballots and publishes the outcome,
 * so that nearly every PE looks up one value a vote, however large the job.
 */
final class StartUpVoting implements Voting {
    /** The lowest PE's failure, with its number, and the union of all flags. */
    record Outcome(@Nullable String failure, int flags) {}

    /** In a larger job, the first PE of each group of about the square root's size passes its group's ballots on. */
    private static final int MOST_READ_BY_ONE = 128;

    private static final String BETWEEN_BALLOTS = "\0";

    private final Bootstrap bootstrap;
    private int decisions;

    StartUpVoting(Bootstrap bootstrap) {
        this.bootstrap = bootstrap;
    }

    String decide(String mine, Function<List<String>, String> count) {
        int decision = decisions++;
        int rank = bootstrap.rank();
        int groupSize = bootstrap.size() <= MOST_READ_BY_ONE ? 1 : (int) Math.ceil(Math.sqrt(bootstrap.size()));
        String key = "ballot." + decision;
        bootstrap.publish(key, mine.replace(BETWEEN_BALLOTS, " ").getBytes(UTF_8));
        bootstrap.fence();
        if (groupSize > 1) {
            String groupKey = "ballots." + decision;
            if (rank % groupSize == 0) {
                int end = Math.min(rank + groupSize, bootstrap.size());
                bootstrap.publish(groupKey, join(key, rank, end, 1).getBytes(UTF_8));
            }
            bootstrap.fence();
            key = groupKey;
        }
        String outcome = "outcome." + decision;
        if (rank == 0) {
            List<String> all = List.of(join(key, 0, bootstrap.size(), groupSize).split(BETWEEN_BALLOTS, -1));
            bootstrap.publish(outcome, count.apply(all).getBytes(UTF_8));
        }
        bootstrap.fence();
        return new String(bootstrap.lookup(0, outcome), UTF_8);
    }

    private String join(String key, int firstPe, int endPe, int step) {
        StringJoiner ballots = new StringJoiner(BETWEEN_BALLOTS);
        for (int pe = firstPe; pe < endPe; pe += step) {
            ballots.add(new String(bootstrap.lookup(pe, key), UTF_8));
        }
        return ballots.toString();
    }

    /** {@code flags} are up to six bits: a ballot is one character for them, followed by the failure if there is one. */
    Outcome voteWithFlags(@Nullable String failure, int flags) {
        String ballot = failure == null ? character(flags) : character(flags) + " " + failure;
        String outcome = decide(ballot, StartUpVoting::count);
        return new Outcome(outcome.length() == 1 ? null : outcome.substring(1), outcome.charAt(0) - '0');
    }

    @Override
    public Verdict vote(@Nullable String failure, boolean flag) {
        Outcome outcome = voteWithFlags(failure, flag ? 1 : 0);
        return new Verdict(outcome.failure(), outcome.flags() != 0);
    }

    private static String count(List<String> ballots) {
        int flags = 0;
        String failure = "";
        for (int pe = ballots.size() - 1; pe >= 0; pe--) {
            String ballot = ballots.get(pe);
            flags |= ballot.charAt(0) - '0';
            if (ballot.length() > 1) {
                failure = "on PE " + pe + "," + ballot.substring(1);
            }
        }
        return character(flags).concat(failure);
    }

    private static String character(int flags) {
        return Character.toString('0' + flags);
    }
}
