package io.jshmem.runtime.message;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.runtime.link.Links;
import io.jshmem.runtime.link.Parcel;
import io.jshmem.runtime.link.ParcelBytes;
import io.jshmem.runtime.link.WholeArrays;
import io.jshmem.runtime.profile.Profile;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One mailbox's parcels for one member, from when they are sealed until they leave, and the credit in both directions.
 * The owner posts, and the thread that serves the links brings credit, so that posted mail leaves with no later call.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // Written under the lock, and volatile for those who only look.
final class PostedMail {
    /** A parcel that waits for credit; or with a {@code kind}, a long message of which {@code rest} has not left. */
    private static final class Waiting {
        final int epoch;
        final int count;
        final int kind;
        MemorySegment rest;
        boolean started;

        Waiting(int epoch, int count, int kind, MemorySegment rest) {
            this.epoch = epoch;
            this.count = count;
            this.kind = kind;
            this.rest = rest;
        }
    }

    private final Postage postage;
    private final int pe;
    private final int window;
    private final ArrayDeque<Waiting> queue = new ArrayDeque<>(2);
    private byte[] parcel = new byte[MailFormat.MESSAGES];
    private int credit;
    private int owed;
    private volatile long queuedBytes;

    /** The long message, if any, that still lies in the program's own array. */
    private volatile @Nullable Waiting borrowed;

    PostedMail(Postage postage, int pe) {
        this.postage = postage;
        this.pe = pe;
        window = postage.windowTo(pe);
        credit = window;
    }

    boolean isEmpty() {
        return queuedBytes == 0;
    }

    /** Whether a send must wait. */
    boolean isBacklogged() {
        return queuedBytes > postage.load() / 2 || borrowed != null;
    }

    /** Sends or queues the {@code count} messages that {@code buffer} holds behind room for the header. */
    synchronized void post(byte[] buffer, int length, int count, int epoch) {
        count(length - MailFormat.MESSAGES, count);
        if (credit > 0 && queue.isEmpty()) {
            transmit(buffer, length, count, epoch);
        } else {
            byte[] messages = Arrays.copyOfRange(buffer, MailFormat.MESSAGES, length);
            enqueue(new Waiting(epoch, count, WholeArrays.ENCODED, MemorySegment.ofArray(messages)));
        }
    }

    /** Posts a message in pieces. Unless it is encoded, its array is borrowed until {@link #isBacklogged} ends. */
    synchronized void postLong(MemorySegment bytes, int kind, int epoch) {
        count(bytes.byteSize(), 1);
        Waiting message = new Waiting(epoch, MailFormat.FIRST_PIECE, kind, bytes);
        if (kind != WholeArrays.ENCODED) {
            borrowed = message;
        }
        enqueue(message);
        sendQueued();
    }

    /** Copies what is left of a borrowed array, before the program's code gets a chance to change it. */
    void stopBorrowing() {
        if (borrowed != null) {
            copyBorrowed();
        }
    }

    synchronized void addCredit(int bytes) {
        credit += bytes;
        sendQueued();
    }

    /** Returns credit to the member: with our next parcel, or by itself once half of the window is owed. */
    synchronized void owe(int bytes) {
        owed += bytes;
        if (owed >= window / 2) {
            transmit(parcel, MailFormat.MESSAGES, MailFormat.ONLY_CREDIT, 0);
        }
    }

    private synchronized void copyBorrowed() {
        Waiting message = borrowed;
        if (message != null) {
            message.rest = MemorySegment.ofArray(message.rest.toArray(JAVA_BYTE));
            borrowed = null;
        }
    }

    private void enqueue(Waiting waiting) {
        queue.add(waiting);
        queuedBytes = queuedBytes + MailFormat.cost((int) waiting.rest.byteSize());
    }

    private void sendQueued() {
        for (Waiting first = queue.peek(); first != null && credit > 0; first = queue.peek()) {
            boolean opensLong = first.count == MailFormat.FIRST_PIECE && !first.started;
            int at = opensLong ? MailFormat.FIRST_BYTES : MailFormat.MESSAGES;
            int left = (int) first.rest.byteSize();
            int piece = first.count > 0 ? left : Math.min(left, postage.load());
            if (parcel.length < at + piece) {
                parcel = new byte[postage.load() + Links.HEADER_ROOM];
            }
            if (opensLong) {
                ParcelBytes.putInt(parcel, MailFormat.WHOLE_LENGTH, left);
                ParcelBytes.putInt(parcel, MailFormat.ARRAY_KIND, first.kind);
            }
            MemorySegment.copy(first.rest, JAVA_BYTE, 0, parcel, at, piece);
            transmit(parcel, at + piece, first.started ? MailFormat.LATER_PIECE : first.count, first.epoch);
            first.started = true;
            first.rest = first.rest.asSlice(piece);
            if (piece == left) {
                queue.remove();
                borrowed = first.equals(borrowed) ? null : borrowed;
            }
            queuedBytes = queuedBytes - (piece == left ? MailFormat.cost(piece) : piece);
        }
    }

    private void transmit(byte[] bytes, int length, int count, int epoch) {
        ParcelBytes.putLong(bytes, MailFormat.MAILBOX, postage.mailboxId());
        ParcelBytes.putInt(bytes, MailFormat.RANK, postage.members().myRank());
        ParcelBytes.putInt(bytes, MailFormat.EPOCH, epoch);
        ParcelBytes.putInt(bytes, MailFormat.CREDIT, owed);
        ParcelBytes.putInt(bytes, MailFormat.COUNT, count);
        owed = 0;
        credit -= count == MailFormat.ONLY_CREDIT ? 0 : MailFormat.cost(length);
        postage.links().send(pe, Parcel.MAIL, bytes, length);
    }

    private void count(long bytes, int messages) {
        Profile profile = postage.profile();
        if (profile != null) {
            profile.moved(pe, bytes, messages);
        }
    }
}
