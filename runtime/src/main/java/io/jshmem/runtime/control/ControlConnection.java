package io.jshmem.runtime.control;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * One end of a control connection. A thread of its own writes, for two reasons: a channel closes when an interrupted
 * thread uses it, and a stopped PE must not hold up the coordinator.
 */
public final class ControlConnection implements AutoCloseable {
    private final SocketChannel channel;
    private final DataInputStream in;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final List<Message> unsent = new ArrayList<>();
    private final Thread writer;
    private boolean closed;

    /** Takes over a connected, blocking channel. */
    public ControlConnection(SocketChannel channel) {
        this.channel = channel;
        this.in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel)));
        writer = Thread.ofPlatform().daemon().name("jshmem-control-writer").start(this::writeUntilClosed);
    }

    /** Waits for the next message; for one thread. It throws when the other end has gone or sends garbage. */
    public Message receive() throws IOException {
        return Frames.read(in);
    }

    /** Queues a message and returns; for any thread. Once the other end has gone, messages are dropped. */
    public void send(Message message) {
        lock.lock();
        try {
            if (!closed) {
                unsent.add(message);
                changed.signalAll();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Sends a message that must arrive even if this process ends next. */
    public void sendNow(Message message) {
        send(message);
        lock.lock();
        try {
            while (!closed && !unsent.isEmpty()) {
                changed.awaitUninterruptibly();
            }
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        stopWriting();
        try {
            channel.close();
        } catch (IOException _) {
            // Nothing more is wanted from it.
        }
        Threads.join(writer, Threads.SOON);
    }

    private void writeUntilClosed() {
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
        try {
            for (List<Message> batch = nextAfter(0); !batch.isEmpty(); batch = nextAfter(batch.size())) {
                for (Message message : batch) {
                    Frames.write(message, out);
                }
                out.flush();
            }
        } catch (IOException _) {
            // The reader learns of it too, after it has had what the other end sent last.
        } finally {
            stopWriting();
        }
    }

    /** Strikes off what was written and waits for more; empty when closed. */
    private List<Message> nextAfter(int written) {
        lock.lock();
        try {
            unsent.subList(0, written).clear();
            changed.signalAll();
            while (!closed && unsent.isEmpty()) {
                changed.awaitUninterruptibly();
            }
            return closed ? List.of() : List.copyOf(unsent);
        } finally {
            lock.unlock();
        }
    }

    private void stopWriting() {
        lock.lock();
        try {
            closed = true;
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }
}
