package io.jshmem.runtime.control;

import io.jshmem.JobExitException;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.PeerLostException;
import io.jshmem.spi.SetupException;
import io.jshmem.spi.bootstrap.Bootstrap;
import io.jshmem.spi.bootstrap.JobListener;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A PE's side of the control protocol. A subclass has the connection, and passes what arrives to {@link #receive}. */
public abstract class CoordinatedBootstrap implements Bootstrap {
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition news = lock.newCondition();

    /** By PE and key. Empty where the coordinator has said that there is none. */
    private final Map<String, Optional<byte[]>> values = new HashMap<>();

    private long completeFences;
    private volatile @Nullable JobListener listener;

    /** The first news of the job's end. */
    private volatile @Nullable Message ending;

    protected abstract ControlConnection connection();

    /** Whether values that have not come with a fence can be asked for. */
    protected abstract boolean looksUpOnDemand();

    @Override
    public final void publish(String key, byte[] value) {
        if (key.length() > MAX_KEY_LENGTH || value.length > MAX_VALUE_BYTES) {
            throw new IllegalArgumentException(String.format(
                    Locale.ROOT,
                    "PE %d cannot publish %d bytes as %s: the limits are %d bytes, and %d characters a key",
                    rank(),
                    value.length,
                    key,
                    MAX_VALUE_BYTES,
                    MAX_KEY_LENGTH));
        }
        Message.Publish publish = new Message.Publish(rank(), key, value.clone());
        // A PE sees its own values without a fence.
        receive(publish);
        connection().send(publish);
    }

    @Override
    public final void fence() {
        lock.lock();
        try {
            long before = completeFences;
            connection().send(new Message.Fence());
            await(() -> completeFences > before);
        } finally {
            lock.unlock();
        }
    }

    @Override
    public final byte[] lookup(int pe, String key) {
        String name = name(pe, key);
        lock.lock();
        try {
            if (looksUpOnDemand() && !values.containsKey(name)) {
                connection().send(new Message.Lookup(pe, key));
                await(() -> values.containsKey(name));
            }
            return values.getOrDefault(name, Optional.empty())
                    .orElseThrow(() ->
                            new ComponentException("PE " + pe + " published no " + key + " before the last fence"))
                    .clone();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public final void abort(int status) {
        connection().sendNow(new Message.Exit(status));
    }

    @Override
    public final void listen(JobListener newListener) {
        listener = newListener;
        tell(newListener, ending);
    }

    /** Takes a message from the coordinator. */
    public final void receive(Message message) {
        boolean isFirstEnding = false;
        lock.lock();
        try {
            if (message instanceof Message.Publish publish) {
                values.put(name(publish.pe(), publish.key()), Optional.of(publish.value()));
            } else if (message instanceof Message.Lookup absent) {
                values.putIfAbsent(name(absent.pe(), absent.key()), Optional.empty());
            } else if (message instanceof Message.Fence) {
                // What was absent may have been published since.
                values.values().removeIf(Optional::isEmpty);
                completeFences++;
            } else if (ending == null) {
                ending = message;
                isFirstEnding = true;
            }
            news.signalAll();
        } finally {
            lock.unlock();
        }
        if (isFirstEnding) {
            tell(listener, message);
        }
    }

    /** What this PE waits for now; empty while it computes. */
    public final Optional<String> waitingFor() {
        JobListener current = listener;
        return current == null ? Optional.empty() : current.waitingFor();
    }

    /** Waits for the first fence, which the coordinator completes by itself when all PEs have joined. */
    protected final boolean awaitFirstFence(long nanos) throws InterruptedException {
        lock.lock();
        try {
            for (long left = nanos; completeFences == 0; left = news.awaitNanos(left)) {
                throwIfEnded();
                if (left <= 0) {
                    return false;
                }
            }
            return true;
        } finally {
            lock.unlock();
        }
    }

    /** What was complete before the job's end still counts. */
    private void await(BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            throwIfEnded();
            news.awaitUninterruptibly();
        }
    }

    private void throwIfEnded() {
        Message known = ending;
        if (known instanceof Message.PeerFailed failed) {
            throw new PeerLostException(failed.pe(), failed.reason());
        } else if (known instanceof Message.Exit exit) {
            throw new JobExitException(exit.status());
        } else if (known instanceof Message.Refused refused) {
            throw new SetupException(refused.reason());
        } else if (known != null) {
            throw new IllegalStateException("PE " + rank() + ": the job has been shut down");
        }
    }

    private static void tell(@Nullable JobListener listener, @Nullable Message ending) {
        if (listener != null && ending instanceof Message.PeerFailed failed) {
            listener.peerFailed(failed.pe(), failed.reason());
        } else if (listener != null && ending instanceof Message.Exit exit) {
            listener.exitRequested(exit.status());
        }
    }

    private static String name(int pe, String key) {
        return pe + ":" + key;
    }
}
