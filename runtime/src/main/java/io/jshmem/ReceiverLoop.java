package io.jshmem;

import io.jshmem.runtime.codec.Format;
import io.jshmem.runtime.message.Delivery;
import io.jshmem.runtime.message.Letter;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The loop that hands messages to a receiver. {@link ReceiverLoops} makes a copy of this class for each class of receiver
 * and each format of a fixed size. The JIT then sees one of each at these calls, inlines both, and allocates no message.
 */
final class ReceiverLoop<T> implements Delivery<T> {
    /** Null in this class itself, which serves the formats whose size varies. */
    private static final @Nullable Format<?> FORMAT = ReceiverLoops.formatOf(MethodHandles.lookup());

    private final Mailbox.Receiver<? super T> receiver;

    ReceiverLoop(Mailbox.Receiver<? super T> receiver) {
        this.receiver = receiver;
    }

    @Override
    public void deliver(int from, T message) {
        receiver.receive(from, message);
    }

    @Override
    public void deliverAll(Letter letter) {
        @SuppressWarnings("unchecked") // The copy was made for this mailbox's format.
        Format<T> format = (Format<T>) Objects.requireNonNull(FORMAT);
        Mailbox.Receiver<? super T> to = receiver;
        int size = format.fixedBytes();
        byte[] bytes = letter.bytes;
        int from = letter.from;
        int end = letter.end;
        for (int at = letter.at; at < end; at += size) {
            letter.at = at + size;
            to.receive(from, format.read(bytes, at, size));
        }
    }
}
