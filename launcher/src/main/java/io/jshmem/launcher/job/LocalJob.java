package io.jshmem.launcher.job;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** One job of processes on this machine, from its start until nothing of it is left. */
public final class LocalJob {
    /** How long a signalled launcher waits for the PEs' ends and their last output. */
    private static final int LAST_WORDS_MILLIS = 1800;

    private final JobSpec spec;
    private final List<Pe> pes = new ArrayList<>();
    private final EventLoop loop = new EventLoop();
    private final CountDownLatch over = new CountDownLatch(1);
    private final Console console = new Console(
            new FileOutputStream(FileDescriptor.out), new FileOutputStream(FileDescriptor.err), this::outputFailed);
    private final PeProcesses processes;
    private final Ending ending;
    private volatile boolean signalled;
    private boolean drained;

    private LocalJob(JobSpec spec) {
        this.spec = spec;
        for (int rank = 0; rank < spec.pes(); rank++) {
            pes.add(new Pe(rank));
        }
        processes = new PeProcesses(spec, console);
        ending = new Ending(pes, processes, loop, console);
        ending.setGracePeriod(spec.gracePeriod());
    }

    /** Runs a job and returns its exit status. An exception's message is for the user. */
    public static int run(JobSpec spec) throws IOException, InterruptedException {
        LocalJob job = new LocalJob(spec);
        Runtime.getRuntime().addShutdownHook(new Thread(job::onShutdown));
        int status;
        try {
            status = job.supervise();
        } finally {
            job.over.countDown();
        }
        if (job.signalled) {
            // The JVM is on its way out with the signal's status, which a second exit could replace.
            Thread.currentThread().join();
        }
        return status;
    }

    private int supervise() throws IOException, InterruptedException {
        Coordinator coordinator = new Coordinator(pes, loop, ending, console);
        if (spec.timeout().isPositive()) {
            coordinator.timeOutAfter(spec.timeout());
        }
        try (ControlServer server = new ControlServer(spec.scratch(), spec.pes(), coordinator)) {
            for (Pe pe : pes) {
                if (signalled) {
                    pe.exitStatus = 0;
                } else {
                    watch(pe.rank, processes.start(pe.rank, spec.command().apply(server.ticket(pe.rank))), coordinator);
                }
            }
            loop.runUntil(this::allEnded);
        } finally {
            processes.kill();
        }
        processes.drain();
        // Writing the last output may have failed too.
        loop.post(() -> drained = true);
        loop.runUntil(() -> drained);
        int status = ending.conclude();
        console.finish();
        return status;
    }

    private boolean allEnded() {
        for (Pe pe : pes) {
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

    private void onShutdown() {
        signalled = true;
        loop.post(ending::launcherSignalled);
        try {
            // If they take longer, the PEs end by themselves when their connections close.
            var _ = over.await(LAST_WORDS_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
