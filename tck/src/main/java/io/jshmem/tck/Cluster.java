package io.jshmem.tck;

import static org.junit.jupiter.api.Assumptions.abort;

import io.jshmem.mca.Mca;
import io.jshmem.spi.ComponentModule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A job whose PEs are threads. It starts when a rule needs it, and a failure ends it. */
final class Cluster<M extends ComponentModule> {
    /** How long the other PEs get to unwind after a failure. */
    private static final Duration GRACE = Duration.ofSeconds(5);

    private final Subject<M> subject;
    private final int[] nodes;
    private @Nullable List<KitPe<M>> running;
    private boolean cannotStart;

    Cluster(Subject<M> subject, int[] nodes) {
        this.subject = subject;
        this.nodes = nodes;
    }

    List<KitPe<M>> start() {
        if (running != null) {
            return running;
        }
        if (cannotStart) {
            return abort("the module does not start: see " + Subject.STARTS.number());
        }
        cannotStart = true;
        Mca mca = subject.load();
        Gathering gathering = new Gathering(nodes.length);
        List<KitPe<M>> pes = IntStream.range(0, nodes.length)
                .mapToObj(pe -> new KitPe<M>(new Placement(pe, nodes, gathering.jobId()), gathering, mca))
                .toList();
        running = pes;
        onAll(pes, pe -> pe.start(subject));
        cannotStart = false;
        return pes;
    }

    void run(Consumer<KitPe<M>> body) {
        List<KitPe<M>> pes = start();
        onAll(pes, pe -> {
            body.accept(pe);
            if (!pe.gathering().isSpoiled()) {
                pe.cleanUpTogether();
            }
        });
        if (pes.getFirst().gathering().isSpoiled()) {
            abandon();
        }
    }

    void finish() {
        List<KitPe<M>> pes = start();
        onAll(pes, KitPe::close);
        running = null;
    }

    /** Closes what a failure, or a run of only some rules, has left open. */
    void abandon() {
        List<KitPe<M>> pes = running;
        running = null;
        if (pes != null) {
            var _ = allEnd(launch(pes, KitPe::close), pes.getFirst().gathering(), GRACE);
        }
    }

    private void onAll(List<KitPe<M>> pes, Consumer<KitPe<M>> body) {
        Gathering gathering = pes.getFirst().gathering();
        List<Thread> threads = launch(pes, body);
        boolean ended = allEnd(threads, gathering, subject.setup().deadline());
        if (!ended) {
            gathering.fail(hang(pes, threads));
            ended = allEnd(threads, gathering, GRACE);
        }
        AssertionError failure = gathering.failure();
        if (failure != null) {
            if (ended) {
                abandon();
            }
            // Otherwise a thread is stuck in the component, and freeing memory under it could crash the JVM.
            running = null;
            throw failure;
        }
    }

    private List<Thread> launch(List<KitPe<M>> pes, Consumer<KitPe<M>> body) {
        List<Thread> threads = new ArrayList<>();
        for (KitPe<M> pe : pes) {
            threads.add(pe.spawn(() -> body.accept(pe)));
        }
        return threads;
    }

    private static boolean allEnd(List<Thread> threads, Gathering gathering, Duration limit) {
        long end = System.nanoTime() + limit.toNanos();
        try {
            for (Thread thread : threads) {
                if (!thread.join(Duration.ofNanos(end - System.nanoTime()))) {
                    return false;
                }
            }
            return true;
        } catch (InterruptedException e) {
            gathering.fail(new AssertionError("the test was interrupted", e));
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private AssertionError hang(List<KitPe<M>> pes, List<Thread> threads) {
        StringBuilder text =
                new StringBuilder("no end within " + subject.setup().deadline().toMillis() + " ms.");
        List<Throwable> stacks = new ArrayList<>();
        for (KitPe<M> pe : pes) {
            Thread thread = threads.get(pe.number());
            if (thread.isAlive()) {
                String state = "PE " + pe.number() + " " + pe.waiter().state() + ".";
                text.append(' ').append(state);
                Throwable stack = new Throwable(state);
                stack.setStackTrace(thread.getStackTrace());
                stacks.add(stack);
            }
        }
        AssertionError hang = new AssertionError(text.toString());
        stacks.forEach(hang::addSuppressed);
        return hang;
    }
}
