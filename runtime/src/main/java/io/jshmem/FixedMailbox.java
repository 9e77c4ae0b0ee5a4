package io.jshmem;

import io.jshmem.runtime.codec.Format;
import io.jshmem.runtime.message.MailboxState;
import java.lang.invoke.MethodHandles;
import java.util.Objects;

/** A mailbox of messages of one size. Only its {@link Copies} are used, so a program's call of {@code send} knows its format. */
final class FixedMailbox<T> extends Mailbox<T> {
    private static final Format<?> FORMAT = Objects.requireNonNull(Copies.formatOf(MethodHandles.lookup()));

    FixedMailbox(MailboxState<T> state) {
        super(state);
    }

    @Override
    public void send(int pe, T message) {
        if (append(pe, message)) {
            sender.keepPace(pe);
        }
    }

    @Override
    @SuppressWarnings("unchecked") // The copy was made for this mailbox's format.
    boolean append(int pe, T message) {
        return sender.appendFixed(pe, message, (Format<T>) FORMAT);
    }
}
