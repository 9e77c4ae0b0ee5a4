package io.jshmem.launcher.job;

import io.jshmem.os.Processes;
import io.jshmem.runtime.control.Message;
import io.jshmem.runtime.control.Message.Blame;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ends a job before its time. The first reason decides the status, and is the only one told. */
final class JobEnding {
    /** From SIGTERM to SIGKILL after a failure: with the default grace period, the job is gone within a second. */
    private static final Duration HOOKS_AFTER_FAILURE = Duration.ofMillis(250);

    /** Or the grace period, if that is longer. */
    private static final Duration HOOKS_OTHERWISE = Duration.ofSeconds(1);

    /** The cause is told last, where it is seen, unless a long grace period would keep the user guessing. */
    private static final Duration LONGEST_SUSPENSE = Duration.ofSeconds(2);

    private final List<PeStatus> pes;
    private final PeProcesses processes;
    private final EventLoop loop;
    private final Console console;
    private final FailureLog failures = new FailureLog();
    private volatile Duration gracePeriod = Duration.ZERO;
    private @Nullable Verdict verdict;
    private boolean peersTold;
    private boolean userTold;
    private boolean stopping;
    private boolean signalled;

    /** An end that is no PE's failure. An empty message is not printed. */
    private record Verdict(int status, String message) {}

    JobEnding(List<PeStatus> pes, PeProcesses processes, EventLoop loop, Console console) {
        this.pes = pes;
        this.processes = processes;
        this.loop = loop;
        this.console = console;
    }

    void setGracePeriod(Duration period) {
        gracePeriod = period;
    }

    boolean begun() {
        return verdict != null || !failures.isEmpty();
    }

    void threw(PeStatus pe, Message.Threw threw) {
        record(() -> failures.threw(pe.rank, threw));
    }

    /** The reason completes "PE 3 failed: ...". */
    void failed(PeStatus pe, String reason, int status) {
        record(() -> failures.add(pe.rank, reason, status));
    }

    void globalExit(PeStatus caller, int status) {
        decide(
                Processes.exitStatus(status),
                status == 0 ? "" : "PE " + caller.rank + " called globalExit(" + status + ")");
        pes.stream().filter(pe -> pe.rank != caller.rank).forEach(pe -> pe.send(new Message.Exit(status)));
        loop.after(HOOKS_OTHERWISE.plus(gracePeriod), () -> stop(HOOKS_AFTER_FAILURE));
    }

    /** From SIGTERM to SIGKILL, when no PE has failed. For any thread. */
    Duration timeForHooks() {
        return gracePeriod.compareTo(HOOKS_OTHERWISE) > 0 ? gracePeriod : HOOKS_OTHERWISE;
    }

    /** Ends the PEs now. */
    void abort(int status, String message) {
        decide(status, message);
        stop(timeForHooks());
    }

    /** A terminal sends its signal to the PEs too, and their deaths are then no news. */
    void launcherSignalled() {
        userTold |= !failures.isEmpty() && failures.cause().status() > 128;
        signalled = true;
        abort(1, "");
    }

    /** Says why the job ended, if there is anything to say, and returns its status. */
    int conclude() {
        tellUser();
        if (verdict != null) {
            return verdict.status;
        }
        return failures.isEmpty() ? 0 : failures.cause().status();
    }

    private void decide(int status, String message) {
        if (!begun()) {
            verdict = new Verdict(status, message);
        }
    }

    private void record(Runnable addFailure) {
        if (verdict != null || stopping) {
            return;
        }
        if (failures.isEmpty()) {
            loop.after(gracePeriod, () -> {
                // The failure may have been the signal itself, which then decides how long the hooks have.
                if (!signalled) {
                    stop(HOOKS_AFTER_FAILURE);
                }
            });
            loop.after(LONGEST_SUSPENSE, this::tellUser);
        }
        addFailure.run();
        FailureLog.Failure cause = failures.cause();
        if (!peersTold && cause.blame() != Blame.PEER) {
            peersTold = true;
            Message news = new Message.PeerFailed(cause.pe(), cause.reason());
            pes.stream().filter(pe -> pe.rank != cause.pe()).forEach(pe -> pe.send(news));
        }
    }

    private void stop(Duration timeForHooks) {
        if (!stopping) {
            stopping = true;
            processes.terminate();
        }
        loop.after(timeForHooks, processes::kill);
    }

    private void tellUser() {
        String message = verdict != null ? verdict.message : failures.isEmpty() ? "" : failures.report();
        if (!userTold && !message.isEmpty()) {
            console.say(message);
        }
        userTold = true;
    }
}
