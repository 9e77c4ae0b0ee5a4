package io.jshmem;

import io.jshmem.runtime.codec.FixedFormat;
import io.jshmem.runtime.codec.FixedLayout;
import io.jshmem.runtime.codec.Format;
import io.jshmem.runtime.link.Parcel;
import io.jshmem.runtime.link.ParcelBytes;
import io.jshmem.runtime.message.Delivery;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** The loop that hands messages to a receiver. It has {@link Copies} for each class of receiver and format of a fixed size. */
final class ReceiverLoop<T> implements Delivery<T> {
    /** Null in this class itself, which serves the other formats. */
    private static final @Nullable FixedFormat<?> FORMAT = Copies.formatOf(MethodHandles.lookup());

    private static final @Nullable FixedLayout LAYOUT = FORMAT == null ? null : FORMAT.layout();
    private static final int BYTES = FORMAT == null ? 0 : FORMAT.fixedBytes();
    private static final boolean TAGGED = FORMAT != null && FORMAT.isUnion();

    private final Mailbox.Receiver<? super T> receiver;
    private final Format<T> anyFormat;

    ReceiverLoop(Mailbox.Receiver<? super T> receiver, Format<T> format) {
        this.receiver = receiver;
        anyFormat = format;
    }

    @Override
    public void deliver(int from, T message) {
        receiver.receive(from, message);
    }

    @Override
    @SuppressWarnings({"DuplicateBranches", "IfChainToSwitch"}) // See below.
    public void deliverAll(int from, Parcel parcel) {
        Mailbox.Receiver<? super T> to = receiver;
        byte[] bytes = parcel.bytes;
        int at = parcel.at;
        int left = parcel.left;
        // The shorter a turn, the more of the receiver's cache misses overlap.
        try {
            while (left > 0) {
                int start = FORMAT != null ? at : at + Integer.BYTES;
                int length = FORMAT != null ? BYTES : ParcelBytes.getInt(bytes, at);
                int tag = TAGGED ? bytes[start] : -1;
                at = start + length;
                left--;
                // In each branch the JIT knows the record's class. Where several meet, it must allocate them.
                if (tag == 0) to.receive(from, read(bytes, start, length));
                else if (tag == 1) to.receive(from, read(bytes, start, length));
                else if (tag == 2) to.receive(from, read(bytes, start, length));
                else to.receive(from, read(bytes, start, length));
            }
        } finally {
            parcel.at = at;
            parcel.left = left;
        }
    }

    @SuppressWarnings("unchecked") // The copy was made for this mailbox's format.
    private T read(byte[] bytes, int at, int length) {
        if (FORMAT == null || LAYOUT == null) {
            return anyFormat.read(bytes, at, length);
        }
        try {
            return (T) LAYOUT.get(bytes, at);
        } catch (RuntimeException e) {
            throw FORMAT.cannotDecode(e);
        }
    }
}
