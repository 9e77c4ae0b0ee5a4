package io.jshmem;

import io.jshmem.runtime.codec.Format;
import io.jshmem.runtime.link.Parcel;
import io.jshmem.runtime.link.ParcelBytes;
import io.jshmem.runtime.message.Delivery;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * The loop that hands messages to a receiver. {@link ReceiverLoops} makes a copy of this class for each class of receiver
 * and each format of a fixed size. The JIT then sees one of each at these calls, inlines both, and allocates no message.
 */
final class ReceiverLoop<T> implements Delivery<T> {
    /** Null in this class itself, which serves the other formats. */
    private static final @Nullable Format<?> FORMAT = ReceiverLoops.formatOf(MethodHandles.lookup());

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
    public void deliverAll(int from, Parcel parcel, int size) {
        @SuppressWarnings("unchecked") // The copy was made for this mailbox's format.
        Format<T> format = FORMAT != null ? (Format<T>) FORMAT : anyFormat;
        Mailbox.Receiver<? super T> to = receiver;
        byte[] bytes = parcel.bytes;
        int at = parcel.at;
        for (int left = parcel.left - 1; left >= 0; left--) {
            int length = size > 0 ? size : ParcelBytes.getInt(bytes, at);
            at += size > 0 ? size : Integer.BYTES + length;
            parcel.at = at;
            parcel.left = left;
            to.receive(from, format.read(bytes, at - length, length));
        }
    }
}
