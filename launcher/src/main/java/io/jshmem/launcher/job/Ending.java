package io.jshmem.launcher.job;

import io.jshmem.runtime.local.Message;
import io.jshmem.runtime.local.Message.Blame;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ends a job before its time. The first reason decides the status, and is the only one told. */
final class Ending {
    /** From SIGTERM to SIGKILL after a failure: with the default grace period, the job is gone within a second. */
    private static final Duration HOOKS_AFTER_FAILURE = Duration.ofMillis(250);

    private static final Duration HOOKS_OTHERWISE = Duration.ofSeconds(1);

    /** The cause is told last, where it is seen, unless a long grace period would keep the user guessing. */
    private static final Duration LONGEST_SUSPENSE = Duration.ofSeconds(2);

    private final List<Pe> pes;
    private final PeProcesses processes;
    private final EventLoop loop;
    private final Console console;
    private final Failures failures = new Failures();
    private Duration gracePeriod = Duration.ZERO;
    private @Nullable Verdict verdict;
    private boolean peersTold;
    private boolean userTold;
    private boolean stopping;

    /** An end that is no PE's failure. An empty message is not printed. */
    private record Verdict(int status, String message) {}

    Ending(List<Pe> pes, PeProcesses processes, EventLoop loop, Console console) {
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

    void threw(Pe pe, Message.Threw threw) {
        record(() -> failures.threw(pe.rank, threw));
    }

    /** The reason completes "PE 3 failed: ...". */
    void failed(Pe pe, String reason, int status) {
        record(() -> failures.add(pe.rank, reason, status));
    }

    void globalExit(Pe caller, int status) {
        decide(status, status == 0 ? "" : "PE " + caller.rank + " called globalExit(" + status + ")");
        pes.stream().filter(pe -> pe.rank != caller.rank).forEach(pe -> pe.send(new Message.Exit(status)));
        loop.after(HOOKS_OTHERWISE.plus(gracePeriod), () -> stop(HOOKS_AFTER_FAILURE));
    }

    /** Ends the PEs now. */
    void abort(int status, String message) {
        decide(status, message);
        stop(HOOKS_OTHERWISE);
    }

    /** A terminal sends its signal to the PEs too, and their deaths are then no news. */
    void launcherSignalled() {
        userTold |= !failures.isEmpty() && failures.cause().status() > 128;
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
            loop.after(gracePeriod, () -> stop(HOOKS_AFTER_FAILURE));
            loop.after(LONGEST_SUSPENSE, this::tellUser);
        }
        addFailure.run();
        Failures.Failure cause = failures.cause();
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
