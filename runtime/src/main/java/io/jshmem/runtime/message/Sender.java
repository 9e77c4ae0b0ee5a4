package io.jshmem.runtime.message;

import io.jshmem.runtime.codec.Format;
import io.jshmem.runtime.link.ArrayBuffer;
import io.jshmem.runtime.link.Buffer;
import io.jshmem.runtime.link.ParcelBytes;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * The sending side of a mailbox. A message is written first and the receiver runs after, so a send that throws the
 * receiver's exception has sent. In a parcel, each message whose size varies starts with its length.
 */
public final class Sender<T> {
    /** A neighbour gets a longer array sooner in a parcel of its own than by two more copies. */
    private static final int LONGEST_PACKED_NEAR = 1024;

    private final MailboxState<T> mailbox;
    private final Thread thread = Thread.currentThread();
    private final Format<T> format;
    private final boolean fixed;
    private final @Nullable Outbox[] byRank;
    private final ArrayBuffer array = new ArrayBuffer();

    /** Other threads read it too, for the counters and at the mailbox's end. */
    private final Queue<Outbox> inUse = new ConcurrentLinkedQueue<>();

    private int ahead;

    Sender(MailboxState<T> mailbox) {
        this.mailbox = mailbox;
        format = mailbox.format;
        fixed = mailbox.fixedBytes > 0;
        byRank = new Outbox[mailbox.team.members().size()];
    }

    /** The first half of a send, which runs no receiver. If it says so, {@link #keepPace(int)} must follow. */
    public boolean append(int rank, T message) {
        if (message == null) {
            throw mailbox.nullMessage();
        }
        Outbox outbox = outbox(rank);
        writeVarying(outbox, message);
        return outbox.fill > outbox.limit;
    }

    public void keepPace(int rank) {
        keepPace(outbox(rank));
    }

    public void send(int rank, T elements, int offset, int count) {
        mailbox.requireRange("send", elements, offset, count);
        Outbox outbox = outbox(rank);
        writeArray(outbox, elements, offset, count);
        if (outbox.fill > outbox.limit) {
            keepPace(outbox);
        }
    }

    /** Sends a text in place of a message. */
    public void sendNotice(int rank, String text) {
        String fitting = text.substring(0, Math.min(text.length(), mailbox.load / 3));
        Outbox outbox = outbox(rank);
        outbox.sendNotice(fitting.getBytes(StandardCharsets.UTF_8));
        keepPace(outbox);
    }

    /** Lets so many bytes be under way to each member, beyond the usual credit. */
    public void allowAhead(int bytes) {
        ahead = bytes;
        inUse.forEach(outbox -> outbox.flow.allowAhead(bytes));
    }

    long sent() {
        long sent = 0;
        for (Outbox outbox : inUse) {
            sent += outbox.sent();
        }
        return sent;
    }

    boolean hasBuffered() {
        return inUse.stream().anyMatch(outbox -> outbox.buffered() > 0);
    }

    void close() {
        inUse.forEach(outbox -> outbox.open = false);
    }

    @SuppressWarnings("ReferenceEquality") // A thread is equal only to itself.
    public Outbox outbox(int rank) {
        Outbox outbox = rank >= 0 && rank < byRank.length ? byRank[rank] : null;
        return outbox != null && outbox.open && Thread.currentThread() == thread ? outbox : open(rank);
    }

    private Outbox open(int rank) {
        mailbox.requireUsable("send");
        mailbox.requireMember("send to", rank);
        Outbox outbox = byRank[rank];
        if (outbox == null) {
            outbox = new Outbox(mailbox, mailbox.inbox.with(rank));
            outbox.flow.allowAhead(ahead);
            byRank[rank] = outbox;
            inUse.add(outbox);
        }
        if (mailbox.elementType == null) {
            outbox.needBuffer();
        }
        outbox.resetLimit();
        mailbox.owner.mustFlush(outbox);
        outbox.open = true;
        return outbox;
    }

    private void writeVarying(Outbox outbox, T message) {
        if (mailbox.elementType != null) {
            mailbox.requireRange("send", message, 0, 0);
            writeArray(outbox, message, 0, Array.getLength(message));
            return;
        }
        int at = outbox.fill + Integer.BYTES;
        byte[] buffer = outbox.buffer;
        int end = format.hasUserEncoder() || at > buffer.length ? -1 : format.write(message, buffer, at, buffer.length);
        if (end >= 0) {
            commit(outbox, end);
        } else {
            byte[] bytes = format.encode(message);
            writeBytes(outbox, array.hold(bytes), 0, bytes.length, bytes.length <= mailbox.load);
        }
    }

    /** The first array since a flush leaves at once, as most often a receive or a collective follows it. */
    private void writeArray(Outbox outbox, Object elements, int offset, int count) {
        long bytes = array.hold(elements).bytesOf(count);
        if (bytes >= Format.MAX_BYTES) {
            array.release();
            throw new IllegalArgumentException("PE " + mailbox.office.health.myPe() + ": a message of " + mailbox
                    + " would take " + bytes + " bytes, and the limit is 1 GiB. Send the array in parts.");
        }
        boolean packs = !outbox.idle && bytes <= (outbox.flow.link.isFar() ? mailbox.load / 2 : LONGEST_PACKED_NEAR);
        outbox.idle = false;
        writeBytes(outbox, array, array.bytesOf(offset), (int) bytes, packs);
    }

    private void writeBytes(Outbox outbox, Buffer message, long at, int bytes, boolean packs) {
        try {
            if (!packs) {
                outbox.sendWhole(message, at, bytes);
                return;
            }
            outbox.needBuffer();
            if (bytes > outbox.buffer.length - outbox.fill - Integer.BYTES) {
                outbox.seal();
            }
            message.read(at, outbox.memory, (long) outbox.fill + Integer.BYTES, bytes);
            commit(outbox, outbox.fill + Integer.BYTES + bytes);
        } finally {
            array.release();
        }
    }

    private static void commit(Outbox outbox, int end) {
        ParcelBytes.putInt(outbox.buffer, outbox.fill, end - outbox.fill - Integer.BYTES);
        outbox.fill = end;
        outbox.count++;
    }

    /** Once for each parcel: runs the receiver, unless the send is a receiver's own, and waits while the target is behind. */
    private void keepPace(Outbox outbox) {
        if (fixed && outbox.isFull()) {
            outbox.seal();
        }
        try {
            mailbox.office.health.check();
            if (mailbox.hasReceiver() && mailbox.owner.receiving == null) {
                mailbox.receivers.runUntilCaughtUp(outbox);
            }
            while (outbox.isBehind()) {
                mailbox.office.waits.await(outbox);
            }
        } finally {
            outbox.resetLimit();
        }
    }
}
