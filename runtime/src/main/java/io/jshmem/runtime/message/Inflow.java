package io.jshmem.runtime.message;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.runtime.link.Links;
import io.jshmem.runtime.link.Parcel;
import io.jshmem.runtime.link.ParcelBytes;
import io.jshmem.runtime.link.WholeArrays;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one member has sent to a mailbox, in the order sent: the letter being read, those set aside, those that still use
 * the sender's credit, and parcels that are held back. Only the owner touches it.
 */
final class Inflow {
    /** A parcel that is not to be opened before {@code dueAt}, under the order check. */
    record Held(Parcel parcel, long dueAt) {}

    /** Less credit than this is not worth taking a lock for. It is under half of the smallest window. */
    private static final int SMALLEST_RETURN = 2048;

    final int rank;
    final ArrayDeque<Held> held = new ArrayDeque<>(2);

    // Whether the inbox has it on each of its lists.
    boolean listedAsReady;
    boolean listedAsUnpaid;
    boolean listedAsHolding;

    private final PostedMail back;
    private final Backlog.Account backlog;
    private final Links links;
    private final ArrayDeque<Letter> setAside = new ArrayDeque<>(2);
    private final ArrayDeque<Letter> unpaid = new ArrayDeque<>(2);
    private @Nullable Letter current;
    private int owed;

    /** The long message whose pieces are arriving, and the part of it that is still to fill. */
    private @Nullable Letter assembling;

    private MemorySegment missing = MemorySegment.NULL;

    Inflow(int rank, PostedMail back, Backlog.Account backlog, Links links) {
        this.rank = rank;
        this.back = back;
        this.backlog = backlog;
        this.links = links;
    }

    boolean hasLetters() {
        return (current != null && current.left > 0) || !unpaid.isEmpty() || !setAside.isEmpty();
    }

    /** The letter with the next message. Taking one up frees its credit, or its part of the backlog. */
    @Nullable
    Letter next() {
        Letter letter = current;
        if (letter != null && letter.left > 0) {
            return letter;
        }
        letter = setAside.isEmpty() ? unpaid.poll() : setAside.remove();
        current = letter;
        if (letter != null && letter.backlogBytes > 0) {
            backlog.release(letter.backlogBytes);
        } else if (letter != null) {
            owed += MailFormat.cost(letter.end);
            if (owed >= SMALLEST_RETURN) {
                back.owe(owed);
                owed = 0;
            }
        }
        return letter;
    }

    /** Lets go of the current letter if it is read. */
    void tidy() {
        Letter letter = current;
        if (letter != null && letter.left == 0) {
            current = null;
            if (letter.parcel != null) {
                links.recycle(letter.parcel);
            }
        }
    }

    /** Moves letters to the backlog and returns their credit. False if the backlog has no room for them all. */
    boolean setAside() {
        for (Letter letter = unpaid.peek(); letter != null; letter = unpaid.peek()) {
            boolean paid = letter.backlogBytes > 0;
            if (!paid && !backlog.tryReserve(MailFormat.cost(letter.bytes.length))) {
                return false;
            }
            setAside.add(unpaid.remove());
            if (!paid) {
                letter.backlogBytes = MailFormat.cost(letter.bytes.length);
                back.owe(MailFormat.cost(letter.end));
            }
        }
        return true;
    }

    /**
     * Opens the next parcel, and returns how many messages then lie ready that did not before. The caller has reserved
     * the backlog for a long message before its first piece.
     */
    int open(Parcel parcel) {
        int count = ParcelBytes.getInt(parcel.bytes(), MailFormat.COUNT);
        if (count > 0) {
            unpaid.add(new Letter(rank, parcel, count));
            return count;
        }
        int at = MailFormat.MESSAGES;
        if (count == MailFormat.FIRST_PIECE) {
            int length = ParcelBytes.getInt(parcel.bytes(), MailFormat.WHOLE_LENGTH);
            int kind = ParcelBytes.getInt(parcel.bytes(), MailFormat.ARRAY_KIND);
            Object whole = WholeArrays.allocate(kind, length);
            assembling = new Letter(rank, whole, kind, length);
            missing = WholeArrays.bytesOf(whole);
            at = MailFormat.FIRST_BYTES;
        }
        MemorySegment.copy(parcel.bytes(), at, missing, JAVA_BYTE, 0, parcel.length() - at);
        missing = missing.asSlice(parcel.length() - at);
        links.recycle(parcel);
        back.owe(MailFormat.cost(parcel.length()));
        if (missing.byteSize() > 0) {
            return 0;
        }
        unpaid.add(Objects.requireNonNull(assembling));
        assembling = null;
        missing = MemorySegment.NULL;
        return 1;
    }

    boolean isAssembling() {
        return assembling != null;
    }
}
