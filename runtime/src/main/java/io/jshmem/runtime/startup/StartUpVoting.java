package io.jshmem.runtime.startup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.memheap.Voting;
import io.jshmem.spi.bootstrap.Bootstrap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Votes at start-up, through the launcher, as no transport exists yet. PE 0 reads everybody's ballot and publishes the outcome, so each other
 * PE looks up one value a decision, however large the job.
 */
final class StartUpVoting implements Voting {
    /** The lowest PE's failure, with its number, and the union of all flags. */
    record Outcome(@Nullable String failure, int flags) {}

    private final Bootstrap bootstrap;
    private int decisions;

    StartUpVoting(Bootstrap bootstrap) {
        this.bootstrap = bootstrap;
    }

    String decide(String mine, Function<List<String>, String> count) {
        String say = "say." + decisions;
        String outcome = "outcome." + decisions++;
        bootstrap.publish(say, mine.getBytes(UTF_8));
        bootstrap.fence();
        if (bootstrap.rank() == 0) {
            List<String> all = new ArrayList<>(List.of(mine));
            for (int pe = 1; pe < bootstrap.size(); pe++) {
                all.add(new String(bootstrap.lookup(pe, say), UTF_8));
            }
            bootstrap.publish(outcome, count.apply(all).getBytes(UTF_8));
        }
        bootstrap.fence();
        return new String(bootstrap.lookup(0, outcome), UTF_8);
    }

    /** {@code flags} are three bits: a ballot is their digit, followed by the failure if there is one. */
    Outcome voteWithFlags(@Nullable String failure, int flags) {
        String ballot = failure == null ? Integer.toString(flags) : flags + " " + failure;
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
        return Integer.toString(flags).concat(failure);
    }
}
