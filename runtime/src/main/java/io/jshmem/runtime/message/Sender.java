package io.jshmem.runtime.message;

import io.jshmem.runtime.codec.Format;
import io.jshmem.runtime.link.ParcelBytes;
import io.jshmem.runtime.link.WholeArrays;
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

    /** The member's outbox if the calling thread may write to it now. It then has room for a message of a fixed size. */
    @SuppressWarnings("ReferenceEquality")
    @Nullable
    Outbox outboxIfOpen(int rank) {
        Outbox outbox = rank >= 0 && rank < byRank.length ? byRank[rank] : null;
        return outbox != null && outbox.open && Thread.currentThread() == thread ? outbox : null;
    }

    /** Writes a message for which {@link FixedSends} has no branch. */
    void write(Outbox outbox, T message) {
        if (fixedBytes > 0) {
            FixedSends.writeFixed(format, outbox, message);
            if (!chained) {
                chained = true;
                FixedSends.chain(message.getClass(), format);
            }
            return;
        }
        MemorySegment array = format.isPrimitiveArray() ? WholeArrays.bytesOf(message) : MemorySegment.NULL;
        if (array.byteSize() > postage.load() && array.byteSize() < Format.MAX_BYTES) {
            outbox.postLong(array, WholeArrays.kindOf(message));
        } else if (format.hasUserEncoder() || !tryWrite(outbox, message)) {
            writeEncoded(outbox, format.encode(message));
        }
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

    private void writeEncoded(Outbox outbox, byte[] bytes) {
        boolean fits = bytes.length <= outbox.buffer.length - outbox.fill - Integer.BYTES;
        if (bytes.length > postage.load()) {
            outbox.postLong(MemorySegment.ofArray(bytes), WholeArrays.ENCODED);
            return;
        }
        if (!fits) {
            outbox.seal();
            outbox.endWithPause();
        }
        System.arraycopy(bytes, 0, outbox.buffer, outbox.fill + Integer.BYTES, bytes.length);
        commit(outbox, outbox.fill + Integer.BYTES + bytes.length);
    }

    private static void commit(Outbox outbox, int end) {
        ParcelBytes.putInt(outbox.buffer, outbox.fill, end - outbox.fill - Integer.BYTES);
        outbox.fill = end;
        outbox.count++;
    }

    /** Once for each parcel: handles what has arrived, and waits while the target is behind. */
    void keepPace(Outbox outbox) {
        if (outbox.isFull()) {
            outbox.seal();
        }
        try {
            mailbox.catchUp(outbox);
        } finally {
            outbox.resetLimit();
        }
    }

    Outbox open(int rank) {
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
