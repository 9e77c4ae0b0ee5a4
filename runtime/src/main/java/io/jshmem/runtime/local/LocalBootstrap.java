package io.jshmem.runtime.local;

import io.jshmem.spi.ComponentException;
import io.jshmem.spi.PeerLostException;
import io.jshmem.spi.Settings;
import io.jshmem.spi.bootstrap.Bootstrap;
import io.jshmem.spi.bootstrap.JobListener;
import jakarta.inject.Inject;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** One job's use of the line to the launcher. All PEs share a node, so each gets every value with the fence. */
final class LocalBootstrap implements Bootstrap {
    private final Ticket ticket = Ticket.ofThisProcess().orElseThrow();
    private final LauncherLine line = LauncherLine.open(ticket);
    private final Map<String, byte[]> values = new ConcurrentHashMap<>();
    private final Semaphore news = new Semaphore(0);
    private volatile boolean fenceComplete;
    private volatile @Nullable JobListener listener;
    private volatile Message.@Nullable PeerFailed failure;
    private boolean finished;
    private boolean closed;

    @Inject
    LocalBootstrap(Settings settings) {
        Message join = new Message.Join(
                settings.getDuration("runtime.startup-timeout"),
                settings.getDuration("runtime.grace-period"),
                settings.getDuration("runtime.hang-report"));
        line.enter(this);
        line.connection().send(join);
    }

    @Override
    public int rank() {
        return ticket.rank();
    }

    @Override
    public int size() {
        return ticket.size();
    }

    @Override
    public void publish(String key, byte[] value) {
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
        line.connection().send(publish);
    }

    @Override
    public void fence() {
        fenceComplete = false;
        line.connection().send(new Message.Fence());
        while (true) {
            // Read first: a fence that was complete before the failure still counts.
            Message.PeerFailed failed = failure;
            if (fenceComplete) {
                return;
            }
            if (failed != null) {
                throw new PeerLostException(failed.pe(), failed.reason());
            }
            news.acquireUninterruptibly();
        }
    }

    @Override
    public byte[] lookup(int pe, String key) {
        byte[] value = values.get(pe + ":" + key);
        if (value == null) {
            throw new ComponentException("PE " + pe + " published no " + key + " before the last fence");
        }
        return value.clone();
    }

    @Override
    public void abort(int status) {
        line.connection().sendNow(new Message.Exit(status));
    }

    @Override
    public void fail(Throwable cause) {
        line.report(cause);
    }

    @Override
    public void finish() {
        finished = true;
        line.connection().sendNow(new Message.Finish());
    }

    @Override
    public synchronized void listen(JobListener newListener) {
        listener = newListener;
        Message.PeerFailed failed = failure;
        if (failed != null) {
            newListener.peerFailed(failed.pe(), failed.reason());
        }
    }

    @Override
    public void stalled(Optional<String> waitingFor) {
        line.connection().send(new Message.Stalled(waitingFor.isPresent()));
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        line.leave();
        if (!finished) {
            line.connection().sendNow(new Message.Leave());
        }
    }

    void receive(Message message) {
        if (message instanceof Message.Publish publish) {
            values.put(publish.pe() + ":" + publish.key(), publish.value());
        } else if (message instanceof Message.PeerFailed failed) {
            peerFailed(failed);
        } else if (message instanceof Message.Fence) {
            fenceComplete = true;
            news.release();
        }
    }

    synchronized void peerFailed(Message.PeerFailed failed) {
        failure = failed;
        JobListener current = listener;
        if (current != null) {
            current.peerFailed(failed.pe(), failed.reason());
        }
        news.release();
    }

    void exitRequested(int status) {
        JobListener current = listener;
        if (current != null) {
            current.exitRequested(status);
        }
    }

    Optional<String> waitingFor() {
        JobListener current = listener;
        return current == null ? Optional.empty() : current.waitingFor();
    }
}
