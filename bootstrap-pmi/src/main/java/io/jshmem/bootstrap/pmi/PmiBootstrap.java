package io.jshmem.bootstrap.pmi;

import io.jshmem.os.Processes;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.PeerLostException;
import io.jshmem.spi.Settings;
import io.jshmem.spi.SetupException;
import io.jshmem.spi.bootstrap.Bootstrap;
import io.jshmem.spi.bootstrap.JobListener;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** One job's use of the process's {@link Membership}, whichever protocol that speaks. */
abstract class PmiBootstrap implements Bootstrap {
    private final Duration startUpTimeout;
    private final Duration gracePeriod;
    private final Membership membership;
    private final Launcher launcher;

    /** The launcher keeps the keys of this process's earlier jobs, and takes each key once. */
    private final String keyPrefix;

    private final Attendance attendance;
    private boolean allJoined;
    private boolean finished;
    private boolean closed;

    PmiBootstrap(Settings settings, Function<Launcher.Events, Launcher> connect) {
        Duration timeout = settings.getDuration("runtime.startup-timeout");
        startUpTimeout = timeout.isZero() ? ChronoUnit.FOREVER.getDuration() : timeout;
        gracePeriod = settings.getDuration("runtime.grace-period");
        membership = Membership.open(connect);
        launcher = membership.launcher();
        keyPrefix = Integer.toString(membership.enterJob(), Character.MAX_RADIX).concat(".");
        attendance = new Attendance(launcher, keyPrefix);
        attendance.sign();
    }

    @Override
    public int rank() {
        return launcher.rank();
    }

    @Override
    public int size() {
        return launcher.size();
    }

    @Override
    public void publish(String key, byte[] value) {
        if (key.length() > MAX_KEY_LENGTH || value.length > MAX_VALUE_BYTES) {
            throw new IllegalArgumentException(String.format(
                    Locale.ROOT,
                    "PE %d cannot publish %s, of %d bytes: a key has at most %d characters, and a value %d bytes",
                    rank(),
                    key,
                    value.length,
                    MAX_KEY_LENGTH,
                    MAX_VALUE_BYTES));
        }
        launcher.put(keyPrefix.concat(key), value);
    }

    @Override
    public void fence() {
        CompletableFuture<News.Failed> failure = membership.firstFailure();
        CompletableFuture<Void> fence = Errand.start("fence", launcher::fence);
        Errand.await(CompletableFuture.anyOf(fence, failure), startUpTimeout);
        if (fence.isDone() && !fence.isCompletedExceptionally()) {
            allJoined = true;
            return;
        }
        if (failure.isDone()) {
            throw new PeerLostException(failure.join().pe(), failure.join().reason());
        }
        if (fence.isDone()) {
            throw new ComponentException(String.valueOf(fence.exceptionNow().getMessage()), fence.exceptionNow());
        }
        throw new SetupException("Not all " + size() + " PEs joined the job within " + startUpTimeout.toMillis() / 1e3
                + " s." + (allJoined ? "" : attendance.describeMissing())
                + " Each must call Shmem.run or Shmem.init; if some are only slow, raise runtime.startup-timeout.");
    }

    @Override
    public byte[] lookup(int pe, String key) {
        return launcher.get(pe, keyPrefix.concat(key))
                .orElseThrow(() -> new ComponentException(
                        "The launcher has no value " + key + " from PE " + pe + ", which may have died"));
    }

    @Override
    public void abort(int status) {
        membership.ending().exit(Processes.exitStatus(status), true);
    }

    @Override
    public void fail(Throwable cause) {
        closed = true;
        membership.ending().fail(cause, gracePeriod);
    }

    @Override
    public void finish() {
        finished = true;
    }

    @Override
    public void listen(JobListener listener) {
        membership.listen(listener);
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (finished) {
            membership.finishJob();
        } else {
            fail(new IllegalStateException("left the job without shutting down"));
        }
    }
}
