package io.jshmem.spml.tcp;

import io.jshmem.spml.common.ProgressTask;
import io.jshmem.spml.common.ProgressThread;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the connections that have work. A waiting thread reads the one that was used last, where its answer nearly always
 * comes, and asks the selector about the rest. While no thread waits, the progress thread sleeps in the selector.
 */
final class Poller implements ProgressTask, Consumer<SelectionKey> {
    /** A busy connection keeps the others waiting for at most so many polls. */
    private static final int POLLS_PER_SELECT = 8;

    private static final long LONG_FRAME_NANOS = 400_000;

    private final Endpoint endpoint;
    private final Selector selector;
    private final ProgressThread thread;
    private final ReentrantLock selecting = new ReentrantLock();
    private volatile boolean sleeping;
    private volatile int connections;

    /** Guarded by {@link #selecting}. */
    private boolean selectionWorked;

    /** The progress thread's own. */
    private boolean threadWorked;

    /** Hints, which threads may overwrite for one another. */
    private @Nullable Connection recent;

    private int pollsSinceSelect;

    Poller(Endpoint endpoint, int myPe) throws IOException {
        this.endpoint = endpoint;
        selector = Selector.open();
        thread = new ProgressThread("jshmem-tcp-" + myPe, this, 0);
    }

    void start() {
        thread.start();
    }

    int connections() {
        return connections;
    }

    /** Gives a connection its socket, or the two ends of its pipe. They do not block. */
    synchronized void add(Connection connection, SelectableChannel source, SelectableChannel sink) throws IOException {
        SelectionKey writeKey = sink.register(selector, 0, connection);
        SelectionKey readKey = source.register(selector, SelectionKey.OP_READ, connection);
        connection.attach(readKey, writeKey);
        recent = connection;
        connections++;
        selector.wakeup();
    }

    void expectAnswerOn(Connection connection) {
        if (recent != connection) {
            recent = connection;
        }
    }

    /** A long frame keeps its thread from polling for a while. The progress thread would then only take its core. */
    void longFrameIsMoving() {
        if (!thread.isCurrent()) {
            thread.callerPollsWithin(LONG_FRAME_NANOS);
        }
    }

    void watchForRoom(SelectionKey key, boolean watch) {
        if (watch) {
            key.interestOpsOr(SelectionKey.OP_WRITE);
            wakeThread();
        } else {
            key.interestOpsAnd(~SelectionKey.OP_WRITE);
        }
    }

    /** One turn for a thread that waits. */
    boolean poll() {
        thread.callerPolls();
        Connection first = recent;
        boolean worked = first != null && first.poll();
        if (connections > 1 && (!worked || ++pollsSinceSelect >= POLLS_PER_SELECT)) {
            pollsSinceSelect = 0;
            worked |= selecting.tryLock() && selectAndUnlock(0);
        }
        if (worked) {
            // Or else the kernel would wake that thread for each frame that this one takes.
            wakeThread();
        }
        return worked;
    }

    private void wakeThread() {
        if (sleeping) {
            sleeping = false;
            selector.wakeup();
        }
    }

    private boolean selectAndUnlock(int millis) {
        try {
            selectionWorked = false;
            if (selector.isOpen()) {
                var _ = millis == 0 ? selector.selectNow(this) : selector.select(this, millis);
            }
            return selectionWorked;
        } catch (IOException e) {
            endpoint.broke(e);
            return false;
        } finally {
            selecting.unlock();
        }
    }

    @Override
    public void accept(SelectionKey ready) {
        Connection connection = (Connection) ready.attachment();
        if (connection.poll()) {
            selectionWorked = true;
            expectAnswerOn(connection);
        }
    }

    /** The work is done in {@link #awaitEvent}, which saves a system call for each request. */
    @Override
    public Outcome turn() {
        Outcome outcome = threadWorked ? Outcome.BUSY : Outcome.ARMED;
        threadWorked = false;
        return outcome;
    }

    @Override
    public boolean awaitEvent(int millis) {
        selecting.lock();
        sleeping = true;
        threadWorked = selectAndUnlock(millis);
        sleeping = false;
        if (threadWorked) {
            endpoint.waiter().wake();
        }
        return threadWorked;
    }

    @Override
    public void broke(Throwable cause) {
        endpoint.broke(cause);
    }

    /** Ends the thread, and releases the descriptors of the sockets, which have been closed. */
    void close() {
        thread.stop();
        selector.wakeup();
        thread.join(Duration.ofDays(1));
        selecting.lock();
        try {
            Sockets.close(selector);
        } finally {
            selecting.unlock();
        }
    }
}
