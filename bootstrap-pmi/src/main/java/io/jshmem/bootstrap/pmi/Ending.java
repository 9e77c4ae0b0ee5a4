package io.jshmem.bootstrap.pmi;

import io.jshmem.os.HostName;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Ends the job early, after an exception or for {@code globalExit}.
 *
 * <p>No launcher sorts the PEs' reports for us, so they take turns. A PE whose exception is its own speaks at once. One
 * that likely shares it with PE 0 waits a turn, and one that only saw a peer fail waits two. By then the first has
 * mostly been heard, or has had the job killed.
 */
final class Ending {
    /** How long a launcher or a peer gets to act on a request. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** Longer than a job takes to be killed: mpirun waits a second before each of two signals. */
    private static final Duration TURN = Duration.ofSeconds(4);

    /** An abort may drop what the launcher has not yet read of the PEs' output. */
    private static final Duration OUTPUT_DELAY = Duration.ofMillis(200);

    /** The runtime sets this system property when the process runs into {@code jshmem exec --timeout}. */
    private static final String TIMEOUT_STATUS = "jshmem.internal.timeout-status";

    private final Launcher launcher;
    private final CompletableFuture<News.Failed> firstFailure;
    private final AtomicBoolean left = new AtomicBoolean();
    private final AtomicBoolean exiting = new AtomicBoolean();
    private final CompletableFuture<Integer> exited = new CompletableFuture<>();
    private volatile @Nullable CompletableFuture<Void> failing;

    Ending(Launcher launcher, CompletableFuture<News.Failed> firstFailure) {
        this.launcher = launcher;
        this.firstFailure = firstFailure;
    }

    /** Returns at once. This process and the job end soon after {@code grace}, whatever the program does next. */
    synchronized void fail(Throwable cause, Duration grace) {
        silenceRethrown(cause);
        if (failing != null || exiting.get()) {
            return;
        }
        Culprit culprit = Culprit.of(cause);
        int turns = switch (culprit) {
            case PROGRAM -> 0;
            case CONFIGURATION, TEAM -> launcher.rank() == 0 ? 0 : 1;
            case PEER -> 2;
        };
        failing = Errand.start("fail", () -> {
            try {
                Errand.await(firstFailure, turns == 0 ? Duration.ZERO : grace.plus(TURN.multipliedBy(turns)));
                report(cause, culprit, grace);
            } finally {
                abortAndHalt(culprit.status());
            }
        });
    }

    /**
     * Readies the job for this process to end with {@code status}. PEs that hear of it flush their output and leave in
     * good order, since not every launcher passes on the status of an abort. If one does not come, all are killed.
     */
    void exit(int status, boolean calledHere) {
        if (exiting.getAndSet(true)) {
            exited.join();
            return;
        }
        try {
            flushOutput();
            boolean told = !calledHere || launcher.size() == 1 || announce(new News.Exit(status));
            if (told && Errand.succeeds("fence", PATIENCE, launcher::fence)) {
                leave();
            } else {
                abort(status);
            }
        } finally {
            exited.complete(status);
        }
    }

    /** For a shutdown hook. It holds up the exit, at which the launcher would cut the peers' grace period short. */
    void atExit(Future<?> jobFinished) {
        awaitEnd();
        // One of the program's own hooks may yet call shutdown().
        if (!jobFinished.isDone()
                && !launcher.failsDeserters()
                && !isSignalled()
                && !Errand.await(jobFinished, PATIENCE)) {
            Integer timedOut = Integer.getInteger(TIMEOUT_STATUS);
            if (timedOut == null) {
                printFailure("it ended without calling shutdown(). Use Shmem.run, or globalExit to end all PEs.");
            }
            abortAndHalt(timedOut == null ? 1 : timedOut);
        }
    }

    private void awaitEnd() {
        if (exiting.get()) {
            Runtime.getRuntime().halt(exited.join());
        }
        CompletableFuture<Void> underWay = failing;
        if (underWay != null) {
            underWay.join();
        }
    }

    void leave() {
        if (!left.getAndSet(true)) {
            Errand.succeeds("leave", PATIENCE.multipliedBy(5), launcher::leave);
        }
    }

    private void report(Throwable cause, Culprit culprit, Duration grace) {
        if (firstFailure.isDone()) {
            if (culprit == Culprit.PROGRAM) {
                System.err.println("jshmem: PE " + launcher.rank() + " also threw " + cause);
            }
            Errand.pause(grace.plus(PATIENCE));
            return;
        }
        String summary = culprit == Culprit.CONFIGURATION ? String.valueOf(cause.getMessage()) : cause.toString();
        StringWriter trace = new StringWriter();
        cause.printStackTrace(new PrintWriter(trace));
        printFailure(
                culprit == Culprit.CONFIGURATION ? summary : trace.toString().stripTrailing());
        announce(new News.Failed(launcher.rank(), summary));
        Errand.pause(grace);
    }

    private void printFailure(String reason) {
        System.err.println("jshmem: PE " + launcher.rank() + " on " + HostName.get() + " failed: " + reason);
    }

    /** A signal ends the process with a status other than 0, and mostly comes from the launcher itself. */
    private static boolean isSignalled() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().matches("SIG[A-Z]+ handler"));
    }

    private boolean announce(News news) {
        AtomicBoolean sent = new AtomicBoolean();
        return Errand.succeeds("announce", PATIENCE, () -> sent.set(launcher.announce(news.text()))) && sent.get();
    }

    private void abortAndHalt(int status) {
        try {
            abort(status);
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }

    private void abort(int status) {
        flushOutput();
        Errand.pause(OUTPUT_DELAY);
        if (Errand.succeeds("abort", PATIENCE, () -> launcher.abort(status))) {
            // Ending before the launcher has acted would count as a failure of its own, with another status.
            Errand.pause(PATIENCE);
        }
    }

    /** The caller rethrows {@code cause}, perhaps wrapped, and the JVM would print it a second time. */
    @SuppressWarnings("ReferenceEquality") // this very exception
    private static void silenceRethrown(Throwable cause) {
        Thread.UncaughtExceptionHandler before = Thread.currentThread().getUncaughtExceptionHandler();
        if (before instanceof ThreadGroup && Thread.getDefaultUncaughtExceptionHandler() == null) {
            Thread.currentThread().setUncaughtExceptionHandler((thread, thrown) -> {
                if (Culprit.chain(thrown).noneMatch(link -> link == cause)) {
                    before.uncaughtException(thread, thrown);
                }
            });
        }
    }

    /** Another thread may hold a stream's lock for ever. */
    private static void flushOutput() {
        Errand.succeeds("flush", PATIENCE, () -> {
            System.out.flush();
            System.err.flush();
        });
    }
}
