package io.jshmem.runtime.progress;

import io.jshmem.JobExitException;
import io.jshmem.PeerFailedException;
import io.jshmem.ShmemException;
import io.jshmem.os.Processes;
import io.jshmem.spi.bootstrap.JobListener;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whether the job can go on. The first bad news stands, and ends every wait. */
public final class Health implements JobListener {
    private static final int RESERVE_BYTES = 1 << 20;

    private final int myPe;
    private final boolean sharesProcess;
    private final Sleepers sleepers;
    private final Consumer<Throwable> launcher;
    private volatile @Nullable Supplier<RuntimeException> trouble;
    private volatile boolean shutDown;
    private final Supplier<RuntimeException> afterBreakdown = this::afterBreakdown;
    private @Nullable Throwable breakdown;

    @SuppressWarnings("UnusedVariable") // It only takes up room.
    private byte @Nullable [] reserve;

    public Health(int myPe, boolean sharesProcess, Sleepers sleepers, Consumer<Throwable> launcher) {
        this.launcher = launcher;
        this.myPe = myPe;
        this.sharesProcess = sharesProcess;
        this.sleepers = sleepers;
        reserve = sharesProcess ? null : new byte[RESERVE_BYTES];
    }

    public int myPe() {
        return myPe;
    }

    boolean isSound() {
        return trouble == null;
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

    /** This PE met a failure that no call can mend, so every wait reports it. It allocates nothing: the heap may be full. */
    public synchronized void broke(Throwable cause) {
        if (trouble == null) {
            breakdown = cause;
            trouble = afterBreakdown;
            reserve = null;
            sleepers.wakeAll();
        }
    }

    /** As {@link #broke}, and tells the other PEs now, since no thread of this one may be waiting. */
    public void failJob(Throwable cause) {
        boolean isNews = isSound();
        broke(cause);
        if (isNews) {
            launcher.accept(cause);
        }
    }

    /** Frees some heap, for the report of a program that has run out of it. */
    public synchronized void releaseReserve() {
        reserve = null;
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

    private ShmemException afterBreakdown() {
        return breakdown instanceof ShmemException explained
                ? new ShmemException(String.valueOf(explained.getMessage()), explained)
                : new ShmemException("PE " + myPe + " can no longer serve its peers: " + breakdown, breakdown);
    }

    private IllegalStateException afterShutdown() {
        return new IllegalStateException("PE " + myPe + ": the job has been shut down");
    }
}
