package io.jshmem.runtime.message;

import io.jshmem.runtime.codec.Format;
import io.jshmem.runtime.link.ParcelBytes;
import java.lang.foreign.MemorySegment;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** The sending side of a mailbox. A message is written first and any waiting comes after, so a send that throws has sent. */
final class Sender<T> {
    private final MailboxState<T> mailbox;
    private final Owner owner;
    private final Thread thread;
    private final Format<T> format;
    private final Postage postage;
    private final int fixedBytes;
    private final @Nullable Outbox[] byRank;

    /** Other threads read it too, for the counters and at the mailbox's end. */
    private final Queue<Outbox> inUse = new ConcurrentLinkedQueue<>();

    private boolean chained;

    Sender(MailboxState<T> mailbox, Owner owner, Format<T> format, int fixedBytes, Postage postage) {
        this.mailbox = mailbox;
        this.owner = owner;
        this.thread = owner.thread;
        this.format = format;
        this.fixedBytes = fixedBytes;
        this.postage = postage;
        byRank = new Outbox[postage.members().size()];
    }

    long sent() {
        long sent = 0;
        for (Outbox outbox : inUse) {
            sent += outbox.sent();
        }
        return sent;
    }

    /** The first member for which sealed mail waits for credit, or -1. */
    int firstOwedCredit() {
        for (Outbox outbox : inUse) {
            if (!outbox.posted.isEmpty()) {
                return outbox.rank;
            }
        }
        return -1;
    }

    /** Another thread may ask for a member that the owner has sent to. */
    PostedMail postedFor(int rank) {
        return outbox(rank).posted;
    }

    /** An open outbox, with room for a message if their size is fixed. */
    @SuppressWarnings("ReferenceEquality")
    Outbox outboxFor(int rank) {
        Outbox outbox = rank >= 0 && rank < byRank.length ? byRank[rank] : null;
        return outbox != null && outbox.open && Thread.currentThread() == thread ? outbox : open(rank);
    }

    void sendAny(int rank, T message) {
        if (fixedBytes > 0) {
            if (!chained) {
                chained = true;
                FixedSends.chain(message.getClass(), format);
            }
            FixedSends.sendFixed(format, mailbox, rank, message);
            return;
        }
        Outbox outbox = outboxFor(rank);
        MemorySegment array = format.hasUserEncoder() ? MemorySegment.NULL : WholeArrays.bytesOf(message);
        if (array.byteSize() > postage.load() && array.byteSize() < Format.MAX_BYTES) {
            outbox.postLong(array, WholeArrays.kindOf(message));
            keepPace(outbox);
        } else if (format.hasUserEncoder() || !tryWrite(outbox, message)) {
            sendEncoded(outbox, format.encode(message));
        } else if (outbox.limit < 0) {
            keepPace(outbox);
        }
    }

    void afterFixed(Outbox outbox) {
        if (outbox.isFull()) {
            outbox.seal();
        }
        keepPace(outbox);
    }

    void close() {
        inUse.forEach(outbox -> outbox.open = false);
    }

    private boolean tryWrite(Outbox outbox, T message) {
        int at = outbox.fill + Integer.BYTES;
        int end = at > outbox.buffer.length ? -1 : format.write(message, outbox.buffer, at, outbox.buffer.length);
        if (end >= 0) {
            commit(outbox, end);
        }
        return end >= 0;
    }

    private void sendEncoded(Outbox outbox, byte[] bytes) {
        boolean fits = bytes.length <= outbox.buffer.length - outbox.fill - Integer.BYTES;
        if (bytes.length > postage.load()) {
            outbox.postLong(MemorySegment.ofArray(bytes), WholeArrays.ENCODED);
            keepPace(outbox);
            return;
        }
        if (!fits) {
            outbox.seal();
        }
        System.arraycopy(bytes, 0, outbox.buffer, outbox.fill + Integer.BYTES, bytes.length);
        commit(outbox, outbox.fill + Integer.BYTES + bytes.length);
        if (!fits || outbox.limit < 0) {
            keepPace(outbox);
        }
    }

    private static void commit(Outbox outbox, int end) {
        ParcelBytes.putInt(outbox.buffer, outbox.fill, end - outbox.fill - Integer.BYTES);
        outbox.fill = end;
        outbox.count++;
    }

    /** Once for each parcel: handles what has arrived, and waits while the target is behind. */
    private void keepPace(Outbox outbox) {
        try {
            mailbox.catchUp(outbox);
        } finally {
            outbox.resetLimit();
        }
    }

    private Outbox open(int rank) {
        mailbox.requireUsable("send");
        mailbox.requireMember("send to", rank);
        Outbox outbox = outbox(rank);
        outbox.open(postage.load());
        owner.mustFlush(outbox);
        return outbox;
    }

    private Outbox outbox(int rank) {
        Outbox outbox = byRank[rank];
        if (outbox == null) {
            outbox = new Outbox(
                    mailbox,
                    rank,
                    fixedBytes,
                    new PostedMail(postage, postage.members().pe(rank)));
            byRank[rank] = outbox;
            inUse.add(outbox);
        }
        return outbox;
    }
}
