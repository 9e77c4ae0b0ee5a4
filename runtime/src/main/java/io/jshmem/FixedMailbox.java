package io.jshmem;

import io.jshmem.runtime.codec.FixedFormat;
import io.jshmem.runtime.codec.FixedLayout;
import io.jshmem.runtime.message.MailboxState;
import io.jshmem.runtime.message.Outbox;
import java.lang.invoke.MethodHandles;
import java.util.Objects;

/** A mailbox of messages of one size. Only its {@link Copies} are used, so a program's call of {@code send} knows its format. */
final class FixedMailbox<T> extends Mailbox<T> {
    private static final FixedFormat<?> FORMAT = Objects.requireNonNull(Copies.formatOf(MethodHandles.lookup()));
    private static final FixedLayout LAYOUT = FORMAT.layout();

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
    boolean append(int pe, T message) {
        if (message == null) {
            throw state.nullMessage();
        }
        Outbox outbox = sender.outbox(pe);
        try {
            outbox.fill = LAYOUT.put(message, outbox.buffer, outbox.fill);
        } catch (ClassCastException e) {
            throw FORMAT.cannotEncode(e);
        }
        return outbox.fill > outbox.limit;
    }
}
