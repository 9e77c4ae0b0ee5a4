package io.jshmem.bootstrap.pmi;

import io.jshmem.os.LauncherEnvironment;
import io.jshmem.spi.bootstrap.JobListener;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * This process's one connection to its launcher, which cannot be made again. It is counted: the running job holds one
 * reference, and the process another until it exits, so that a second job can follow the first. A job that does not
 * finish never gives its reference back, and the launcher then sees a failure.
 */
final class Membership implements Launcher.Events {
    private static @Nullable Membership ofThisProcess;

    private final CompletableFuture<News.Failed> firstFailure = new CompletableFuture<>();
    private final CompletableFuture<Integer> exitRequest = new CompletableFuture<>();
    private final Launcher launcher;
    private final Ending ending;
    private volatile @Nullable JobListener listener;
    private int references = 1;
    private int jobs;
    private volatile CompletableFuture<Boolean> jobFinished = CompletableFuture.completedFuture(true);

    private Membership(Function<Launcher.Events, Launcher> connect) {
        launcher = connect.apply(this);
        ending = new Ending(launcher, firstFailure);
    }

    static synchronized Membership open(Function<Launcher.Events, Launcher> connect) {
        if (ofThisProcess == null) {
            LauncherEnvironment.takePlace();
            Membership opened = new Membership(connect);
            opened.watchForTheEnd();
            ofThisProcess = opened;
        }
        return ofThisProcess;
    }

    Launcher launcher() {
        return launcher;
    }

    Ending ending() {
        return ending;
    }

    CompletableFuture<News.Failed> firstFailure() {
        return firstFailure;
    }

    /** Returns how many jobs came before. */
    synchronized int enterJob() {
        if (!jobFinished.isDone() || references == 0) {
            throw new IllegalStateException("PE " + launcher.rank() + " cannot join its job again: "
                    + (references == 0 ? "the JVM is exiting" : "it has not shut down in good order"));
        }
        jobFinished = new CompletableFuture<>();
        references++;
        return jobs++;
    }

    synchronized void finishJob() {
        jobFinished.complete(true);
        listener = null;
        release();
    }

    void listen(JobListener newListener) {
        listener = newListener;
        var _ = firstFailure.thenAccept(failed -> newListener.peerFailed(failed.pe(), failed.reason()));
    }

    @Override
    public void heard(String text) {
        switch (News.parse(text)) {
            case News.Failed failed -> firstFailure.complete(failed);
            case News.Exit exit -> exitRequest.complete(exit.status());
        }
    }

    @Override
    public void lost() {
        System.err.println("jshmem: a PE has lost its launcher, and ends");
        Runtime.getRuntime().halt(1);
    }

    private void watchForTheEnd() {
        var _ = exitRequest.thenAcceptAsync(this::followExit, Errand.newThread("exit"));
        Runtime.getRuntime().addShutdownHook(new Thread(this::atExit, "jshmem-pmi-leave"));
    }

    private void followExit(int status) {
        ending.exit(status, false);
        JobListener current = listener;
        if (current != null) {
            current.exitRequested(status);
        }
        Runtime.getRuntime().halt(status);
    }

    private void atExit() {
        ending.atExit(jobFinished);
        release();
    }

    private synchronized void release() {
        if (--references == 0) {
            ending.leave();
        }
    }
}
