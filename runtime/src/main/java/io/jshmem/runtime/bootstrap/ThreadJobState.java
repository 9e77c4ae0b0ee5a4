package io.jshmem.runtime.bootstrap;

import io.jshmem.JobExitException;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.PeerLostException;
import io.jshmem.spi.bootstrap.JobListener;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import org.jspecify.annotations.Nullable;

/** What a launcher is to processes, for PEs in one JVM: published values, the fence, and news of the job's end. */
final class ThreadJobState {
    /** The first thing that went wrong; a {@link JobExitException} for {@code globalExit}. */
    record Ending(int pe, Throwable cause) {}

    private record Key(int pe, String name) {}

    private final int size;
    private final Phaser fence;
    private final Map<Key, byte[]> values = new ConcurrentHashMap<>();
    private final Map<Integer, JobListener> listeners = new ConcurrentHashMap<>();
    private final BitSet stalled = new BitSet();
    private volatile @Nullable Ending ending;

    ThreadJobState(int size) {
        this.size = size;
        fence = new Phaser(size);
    }

    int size() {
        return size;
    }

    @Nullable
    Ending ending() {
        return ending;
    }

    void publish(int pe, String key, byte[] value) {
        if (values.putIfAbsent(new Key(pe, key), value.clone()) != null) {
            throw new ComponentException("PE " + pe + " has published " + key + " before");
        }
    }

    byte[] lookup(int pe, String key) {
        byte[] value = values.get(new Key(pe, key));
        if (value == null) {
            throw new ComponentException("PE " + pe + " has not published " + key);
        }
        return value.clone();
    }

    void fence() {
        int phase = fence.arriveAndAwaitAdvance();
        Ending known = ending;
        if (phase < 0 && known != null) {
            throw known.cause() instanceof JobExitException exit
                    ? new JobExitException(exit.status())
                    : new PeerLostException(known.pe(), known.cause().toString());
        }
    }

    void exit(int pe, int status) {
        fail(pe, new JobExitException(status));
    }

    synchronized void fail(int pe, Throwable cause) {
        if (ending == null) {
            Ending first = new Ending(pe, cause);
            ending = first;
            fence.forceTermination();
            listeners.values().forEach(listener -> tell(listener, first));
        }
    }

    synchronized void listen(int pe, JobListener listener) {
        listeners.put(pe, listener);
        Ending known = ending;
        if (known != null) {
            tell(listener, known);
        }
    }

    void stalled(int pe, boolean isStalled) {
        synchronized (stalled) {
            stalled.set(pe, isStalled);
            if (stalled.cardinality() < size) {
                return;
            }
        }
        System.err.println("jshmem: every PE is waiting.\n" + waitTable());
    }

    String waitTable() {
        List<Optional<String>> rows = new ArrayList<>();
        for (int pe = 0; pe < size; pe++) {
            rows.add(Optional.ofNullable(listeners.get(pe)).flatMap(JobListener::waitingFor));
        }
        return WaitTable.render(rows);
    }

    private static void tell(JobListener listener, Ending ending) {
        if (ending.cause() instanceof JobExitException exit) {
            listener.exitRequested(exit.status());
        } else {
            listener.peerFailed(ending.pe(), ending.cause().toString());
        }
    }
}
