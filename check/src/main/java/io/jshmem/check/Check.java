package io.jshmem.check;

import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.runtime.startup.DroppedComponents;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/** One PE of {@code jshmem check}. */
public final class Check {
    private final Shmem shmem;
    private final Duration duration;
    private final Watchdog watchdog;
    private int failures;

    private Check(Shmem shmem, Duration duration, Duration stallTimeout) {
        this.shmem = shmem;
        this.duration = duration;
        watchdog = new Watchdog(shmem, stallTimeout);
    }

    /** The arguments are the milliseconds for each test, those after which a step counts as stalled, and the version. */
    public static void main(String[] args) {
        Duration duration = Duration.ofMillis(Long.parseLong(args[0]));
        Duration stallTimeout = Duration.ofMillis(Long.parseLong(args[1]));
        Map<String, String> dropped = new LinkedHashMap<>();
        AtomicBoolean failed = new AtomicBoolean();
        // Batches would turn small operations into messages, and so hide the card's own.
        DroppedComponents.collect(
                dropped,
                () -> Shmem.builder()
                        .set("runtime.batching", "off")
                        .run(shmem -> failed.set(!new Check(shmem, duration, stallTimeout).passes(args[2], dropped)
                                && shmem.myPe() == 0)));
        if (failed.get()) {
            System.exit(1);
        }
    }

    private boolean passes(String version, Map<String, String> dropped) {
        try (watchdog) {
            say("jshmem check: jshmem " + version + ", " + shmem.nPes() + (shmem.nPes() == 1 ? " PE" : " PEs"));
            Nodes nodes = describeNodes(dropped);
            say("\nTests");
            Trials trials = new Trials(shmem, nodes, watchdog);
            for (Trials.Trial trial : trials.all()) {
                run(trial, nodes);
            }
            say("\nLinks");
            List<Link> links = new LinkSurvey(shmem, nodes, watchdog, duration).measure();
            LinkReport.lines(links, nodes::nameOfPe).forEach(line -> say("  " + line));
            say(
                    failures == 0
                            ? "\nAll tests passed."
                            : "\n" + failures + " of the tests FAILED. Do not trust results from this setup.");
            return failures == 0;
        } catch (RuntimeException e) {
            say("  FAILED  " + watchdog.step() + ": " + e.getMessage());
            throw e;
        }
    }

    private Nodes describeNodes(Map<String, String> dropped) {
        List<Fact> facts = shmem.shared().myPe() == 0 ? NodeFacts.of(shmem, dropped) : List.of();
        List<String> own = facts.stream().map(fact -> fact.line("")).toList();
        watchdog.begin("a first exchange between all PEs", own);
        try {
            Nodes nodes = Nodes.gather(shmem, facts);
            say("\n" + (nodes.leaders().length == 1 ? "1 node" : nodes.leaders().length + " nodes"));
            nodes.describe().forEach(this::say);
            return nodes;
        } catch (RuntimeException e) {
            own.forEach(this::say);
            throw e;
        }
    }

    /** All PEs take the same number of rounds: at least one on each pairing, and more until the time is up. */
    private void run(Trials.Trial trial, Nodes nodes) {
        long start = System.nanoTime();
        int rounds = 0;
        Faults mine = Faults.NONE;
        boolean goesOn = true;
        while (goesOn) {
            watchdog.begin(trial.name(), List.of());
            mine = mine.and(trial.round().apply(rounds++));
            boolean over =
                    !mine.isEmpty() || (rounds >= Pairing.KINDS && System.nanoTime() - start >= duration.toNanos());
            goesOn = shmem.world().allReduce(Op.MAX, over ? 1L : 0L) == 0;
        }
        Faults all = shmem.world().values(Faults.class).allReduce(mine, Faults::and);
        failures += all.isEmpty() ? 0 : 1;
        if (shmem.myPe() == 0) {
            say(
                    all.isEmpty()
                            ? "  ok      " + trial.name() + " (" + rounds + " rounds)"
                            : "  FAILED  " + trial.name() + "\n            " + all.describe(nodes));
        }
    }

    private void say(String line) {
        if (shmem.myPe() == 0) {
            System.out.println(line);
        }
    }
}
