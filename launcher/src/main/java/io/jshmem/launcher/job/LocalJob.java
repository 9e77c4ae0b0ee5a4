package io.jshmem.launcher.job;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One job of processes on this machine, from its start until nothing of it is left. */
public final class LocalJob {
    private static final int SIGHUP = 1;
    private static final int SIGINT = 2;
    private static final int SIGTERM = 15;

    /** How long a signalled launcher waits for the last output of PEs that it has killed. */
    private static final Duration LAST_WORDS = Duration.ofMillis(800);

    /** A signal that repeats sooner is no second Ctrl-C: timeout(1) signals its child, and then the whole group. */
    private static final Duration ECHO = Duration.ofMillis(50);

    private static final Duration SUSPENSE = Duration.ofMillis(1500);

    private final JobSpec spec;
    private final List<PeStatus> pes = new ArrayList<>();
    private final EventLoop loop = new EventLoop();
    private final Console console = Console.ofThisProcess(this::outputFailed);
    private final AtomicReference<@Nullable Signal> firstSignal = new AtomicReference<>();
    private final PeProcesses processes;
    private final JobEnding ending;
    private boolean drained;

    private LocalJob(JobSpec spec) {
        this.spec = spec;
        for (int rank = 0; rank < spec.pes(); rank++) {
            pes.add(new PeStatus(rank));
        }
        processes = new PeProcesses(spec, console);
        ending = new JobEnding(pes, processes, loop, console);
        ending.setGracePeriod(spec.gracePeriod());
    }

    /** Runs a job and returns its exit status. An exception's message is for the user. */
    public static int run(JobSpec spec) throws IOException, InterruptedException {
        LocalJob job = new LocalJob(spec);
        // It takes 10 ms, and is done long before any PE runs its program.
        Thread.ofPlatform().daemon().name("signals").start(job::catchSignals);
        int status = job.supervise();
        Signal signal = job.firstSignal.get();
        return signal == null ? status : signal.status();
    }

    private int supervise() throws IOException, InterruptedException {
        Coordinator coordinator = new Coordinator(pes, loop, ending, console);
        if (spec.timeout().isPositive()) {
            coordinator.timeOutAfter(spec.timeout());
        }
        try (ControlServer server = new ControlServer(spec.scratch(), spec.pes(), coordinator)) {
            for (PeStatus pe : pes) {
                if (firstSignal.get() != null) {
                    pe.exitStatus = 0;
                } else {
                    Process process = processes.start(pe.rank, spec.command().apply(server.ticket(pe.rank)));
                    pe.process = process.toHandle();
                    watch(pe.rank, process, coordinator);
                }
            }
            loop.runUntil(this::allEnded);
        } finally {
            processes.kill();
        }
        processes.removeLeftovers();
        processes.drain();
        // Writing the last output may have failed too.
        loop.post(() -> drained = true);
        loop.runUntil(() -> drained);
        int status = ending.conclude();
        console.finish();
        return status;
    }

    private boolean allEnded() {
        for (PeStatus pe : pes) {
            if (!pe.ended()) {
                return false;
            }
        }
        return true;
    }

    /** {@link Process#onExit} would wait for whoever else holds the PE's pipes. */
    private static void watch(int rank, Process process, Coordinator coordinator) {
        Thread.ofPlatform().daemon().name("watch").start(() -> {
            try {
                coordinator.exited(rank, process.waitFor());
            } catch (InterruptedException e) {
                throw new AssertionError("nobody interrupts this thread", e);
            }
        });
    }

    private void outputFailed(IOException e) {
        loop.post(() -> ending.abort(1, "cannot write the job's output: " + e.getMessage()));
    }

    private void catchSignals() {
        Signals.handle("HUP", () -> endBySignal(SIGHUP));
        Signals.handle("INT", () -> endBySignal(SIGINT));
        Signals.handle("TERM", () -> endBySignal(SIGTERM));
        Signals.handle("USR1", () -> loop.post(processes::warn));
    }

    private void endBySignal(int number) {
        Signal signal = new Signal(number, System.nanoTime());
        Signal first = firstSignal.compareAndExchange(null, signal);
        if (first == null) {
            loop.post(ending::launcherSignalled);
            if (number == SIGINT) {
                loop.post(() -> loop.after(SUSPENSE, this::explainDelay));
            }
            haltUnlessOverWithin(ending.timeForHooks().plus(LAST_WORDS), signal);
        } else if (number == SIGINT && signal.time - first.time > ECHO.toNanos()) {
            loop.post(processes::kill);
            haltUnlessOverWithin(LAST_WORDS, first);
        }
    }

    private void explainDelay() {
        if (!allEnded() && ending.timeForHooks().compareTo(SUSPENSE) > 0) {
            console.say("the PEs have " + Words.duration(ending.timeForHooks())
                    + " for their shutdown hooks. Press Ctrl-C again to end them now.");
        }
    }

    /** The output's reader may have stalled. PEs that are left end by themselves when their connections close. */
    private static void haltUnlessOverWithin(Duration limit, Signal cause) {
        try {
            Thread.sleep(limit);
        } catch (InterruptedException _) {
            // Then at once.
        }
        Runtime.getRuntime().halt(cause.status());
    }

    private record Signal(int number, long time) {
        int status() {
            return 128 + number;
        }
    }
}
