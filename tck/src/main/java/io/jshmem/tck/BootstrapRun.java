package io.jshmem.tck;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jshmem.mca.Mca;
import io.jshmem.mca.Wiring;
import io.jshmem.spi.PeerLostException;
import io.jshmem.spi.Settings;
import io.jshmem.spi.bootstrap.Bootstrap;
import io.jshmem.spi.bootstrap.JobListener;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Takes one job through all the rules, since a process may be able to join only once, and then reports on each. */
final class BootstrapRun {
    private static final Rule QUIET = new Rule("BOOTSTRAP-6", "A job that goes well reports no failure and no exit.");
    private static final Rule FAILURE = new Rule(
            "BOOTSTRAP-7", "Where PEs share a process, a failure reaches the others' listeners and ends their fence.");

    private final Subject<Bootstrap> subject;
    private final Consumer<Runnable> launcher;
    private final Map<Rule, Throwable> failures = new ConcurrentHashMap<>();
    private final Set<Rule> reached = ConcurrentHashMap.newKeySet();
    private volatile Rule current = Subject.STARTS;
    private volatile boolean sharesProcess;
    private boolean ran;

    BootstrapRun(Subject<Bootstrap> subject, Consumer<Runnable> launcher) {
        this.subject = subject;
        this.launcher = launcher;
    }

    Stream<DynamicTest> tests() {
        Stream<Rule> ofOneJob = Stream.of(
                        Stream.of(Subject.STARTS),
                        Exchange.ALL.stream().map(Exchange::rule),
                        Stream.of(QUIET, Subject.CLOSES))
                .flatMap(rules -> rules);
        return Stream.of(
                        subject.descriptorTests(),
                        ofOneJob.map(rule -> rule.test(subject.setup(), () -> report(rule))),
                        Stream.of(FAILURE.test(subject.setup(), this::failingJob)))
                .flatMap(tests -> tests);
    }

    private void report(Rule rule) throws Throwable {
        if (!ran) {
            ran = true;
            try {
                Mca mca = subject.load();
                launch(() -> live(mca));
                assertEquals(true, reached.contains(Subject.STARTS), "launch() ran a PE");
            } catch (RuntimeException | AssertionError e) {
                failures.putIfAbsent(current, e);
            }
        }
        Throwable failure = failures.get(rule);
        if (failure != null) {
            throw failure;
        }
        assumeTrue(reached.contains(rule), "the job ended before this rule");
    }

    private void launch(Runnable pe) {
        assertTimeoutPreemptively(subject.setup().deadline(), () -> launcher.accept(pe));
    }

    private void live(Mca mca) {
        Wiring wiring = wire(mca);
        Listener listener = new Listener();
        Bootstrap[] joined = new Bootstrap[1];
        if (!attempt(Subject.STARTS, () -> {
            joined[0] = wiring.build(subject.usableIn(mca));
            joined[0].listen(listener);
            sharesProcess = joined[0].sharesProcess();
        })) {
            return;
        }
        Bootstrap bootstrap = joined[0];
        for (Exchange exchange : Exchange.ALL) {
            // A PE that has failed a step still joins the fence, or its peers would wait for ever.
            var _ = attempt(exchange.rule(), () -> exchange.publish().accept(bootstrap));
            if (!attempt(exchange.rule(), bootstrap::fence)) {
                return;
            }
            var _ = attempt(
                    exchange.rule(),
                    () -> exchange.check().accept(bootstrap, subject.setup().pes()));
        }
        var _ = attempt(QUIET, () -> assertEquals("nothing", listener.news.getNow("nothing"), "the listener heard"));
        var _ = attempt(Subject.CLOSES, () -> {
            bootstrap.fence();
            bootstrap.finish();
            wiring.close();
        });
    }

    private boolean attempt(Rule rule, Runnable step) {
        current = rule;
        reached.add(rule);
        try {
            step.run();
            return true;
        } catch (RuntimeException | AssertionError e) {
            failures.putIfAbsent(rule, e);
            return false;
        }
    }

    /** A process that fails takes the suite down with it, so this needs threads. */
    private void failingJob() throws Throwable {
        if (!sharesProcess || subject.setup().pes() == 1) {
            return;
        }
        Mca mca = subject.load();
        launch(() -> attempt(FAILURE, () -> {
            try (Wiring wiring = wire(mca)) {
                failLast(wiring.build(subject.usableIn(mca)));
            }
        }));
        report(FAILURE);
    }

    private static void failLast(Bootstrap bootstrap) {
        int last = bootstrap.size() - 1;
        Listener listener = new Listener();
        bootstrap.listen(listener);
        if (bootstrap.rank() == last) {
            bootstrap.fail(new IllegalStateException("the kit fails this PE"));
            return;
        }
        assertEquals(
                last, assertThrows(PeerLostException.class, bootstrap::fence).pe(), "the PE that the fence blames");
        assertEquals("the failure of PE " + last, listener.news.join(), "the listener heard");
    }

    private static Wiring wire(Mca mca) {
        return new Wiring(Map.of(Settings.class, mca::settings));
    }

    private static final class Listener implements JobListener {
        final CompletableFuture<String> news = new CompletableFuture<>();

        @Override
        public void peerFailed(int pe, String reason) {
            news.complete("the failure of PE " + pe);
        }

        @Override
        public void exitRequested(int status) {
            news.complete("an exit with status " + status);
        }

        @Override
        public Optional<String> waitingFor() {
            return Optional.empty();
        }
    }
}
