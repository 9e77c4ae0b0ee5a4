package io.jshmem.spml.tcp;

import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * A thread that runs tasks, timers and the handlers of sockets, one at a time. Only {@link #execute} and {@link #close}
 * are for other threads. Sockets come before timers, so a pause of this JVM does not make a peer look late.
 */
final class ControlLoop {
    private final Selector selector;
    private final Thread thread;
    private final Consumer<Throwable> broke;
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final Queue<Timer> timers = new PriorityQueue<>(Comparator.comparingLong(Timer::due));
    private final long origin = System.nanoTime();
    private volatile boolean closed;

    private record Timer(long due, Runnable task) {}

    ControlLoop(int myPe, Consumer<Throwable> broke) throws IOException {
        this.broke = broke;
        selector = Selector.open();
        thread = Thread.ofPlatform().daemon().name("jshmem-tcp-control-" + myPe).unstarted(this::run);
    }

    void start() {
        thread.start();
    }

    /** Milliseconds from an arbitrary start. */
    long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - origin);
    }

    void execute(Runnable task) {
        tasks.add(task);
        selector.wakeup();
    }

    void schedule(long delayMillis, Runnable task) {
        timers.add(new Timer(now() + delayMillis, task));
    }

    /** Runs {@code handler} whenever the socket is ready for {@code ops}. The socket is closed with the loop. */
    void watch(SelectableChannel socket, int ops, Runnable handler) throws IOException {
        socket.configureBlocking(false).register(selector, ops, handler);
    }

    /** The socket has found another owner. */
    void forget(SelectableChannel socket) {
        socket.keyFor(selector).cancel();
    }

    private void run() {
        while (!closed) {
            try {
                turn();
            } catch (IOException e) {
                broke.accept(e);
                return;
            } catch (RuntimeException | Error e) {
                broke.accept(e);
            }
        }
    }

    private void turn() throws IOException {
        long before = now();
        Timer next = timers.peek();
        selector.select(ControlLoop::handle, next == null ? 0 : Math.max(1, next.due - before));
        for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
            task.run();
        }
        while (!timers.isEmpty() && timers.element().due <= before) {
            timers.remove().task.run();
        }
    }

    private static void handle(SelectionKey key) {
        if (key.isValid()) {
            ((Runnable) key.attachment()).run();
        }
    }

    void close() {
        closed = true;
        selector.wakeup();
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        selector.keys().stream().filter(SelectionKey::isValid).toList().forEach(key -> Sockets.close(key.channel()));
        Sockets.close(selector);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
