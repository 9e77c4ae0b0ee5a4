package io.jshmem.runtime.progress;

import io.jshmem.JobExitException;
import io.jshmem.PeerFailedException;
import io.jshmem.ShmemException;
import io.jshmem.os.Processes;
import io.jshmem.spi.bootstrap.JobListener;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whether the job can go on. The first bad news stands, and ends every wait. */
public final class Health implements JobListener {
    private final int myPe;
    private final boolean sharesProcess;
    private final Sleepers sleepers;
    private volatile @Nullable Supplier<RuntimeException> trouble;
    private volatile boolean shutDown;

    public Health(int myPe, boolean sharesProcess, Sleepers sleepers) {
        this.myPe = myPe;
        this.sharesProcess = sharesProcess;
        this.sleepers = sleepers;
    }

    public int myPe() {
        return myPe;
    }

    /** Throws if the job has failed or ended. */
    public void check() {
        Supplier<RuntimeException> known = trouble;
        if (known != null) {
            throw known.get();
        }
    }

    /** Throws after shutdown, but not after a peer's failure: survivors may still save their work. */
    public void requireRunning() {
        if (shutDown) {
            throw afterShutdown();
        }
    }

    @Override
    public void peerFailed(int pe, String reason) {
        report(() -> new PeerFailedException(pe, "PE " + pe + " failed: " + reason));
    }

    /** A background thread of this PE met a failure that no call can report, so every wait does. */
    public void broke(Throwable cause) {
        report(() -> new ShmemException("PE " + myPe + " can no longer serve its peers: " + cause, cause));
    }

    @Override
    public void exitRequested(int status) {
        if (!sharesProcess) {
            flushOutput();
            Runtime.getRuntime().halt(Processes.exitStatus(status));
        }
        report(() -> new JobExitException(status));
    }

    @Override
    public Optional<String> waitingFor() {
        return sleepers.describe();
    }

    public synchronized void shutDown() {
        shutDown = true;
        trouble = this::afterShutdown;
        sleepers.wakeAll();
    }

    public static void flushOutput() {
        System.out.flush();
        System.err.flush();
    }

    private synchronized void report(Supplier<RuntimeException> news) {
        if (trouble == null) {
            trouble = news;
            sleepers.wakeAll();
        }
    }

    private IllegalStateException afterShutdown() {
        return new IllegalStateException("PE " + myPe + ": the job has been shut down");
    }
}
