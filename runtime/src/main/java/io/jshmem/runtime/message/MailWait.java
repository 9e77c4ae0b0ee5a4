package io.jshmem.runtime.message;

import io.jshmem.runtime.profile.WaitCause;
import io.jshmem.runtime.progress.SideWork;
import io.jshmem.runtime.progress.Wait;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A wait of a mailbox's owner. */
record MailWait(
        BooleanSupplier condition,
        Supplier<String> description,
        boolean crossesNetwork,
        @Nullable SideWork sideWork) implements Wait {
    static MailWait forMessage(MailboxState<?> mailbox, int wanted, boolean far, BooleanSupplier condition) {
        Supplier<String> description = () -> "a message to receive from "
                + (wanted == Inbox.ANYBODY
                        ? "any PE"
                        : "PE " + mailbox.team().members().pe(wanted)) + " on " + mailbox;
        return new MailWait(condition, description, far, null);
    }

    static MailWait forCredit(MailboxState<?> mailbox, int rank, BooleanSupplier condition, @Nullable SideWork work) {
        Supplier<String> description =
                () -> "room to send to PE " + mailbox.team().members().pe(rank) + " on " + mailbox;
        return new MailWait(condition, description, mailbox.isFar(rank), work);
    }

    @Override
    public boolean isOver() {
        return condition.getAsBoolean();
    }

    @Override
    public WaitCause cause() {
        return WaitCause.MAIL;
    }

    @Override
    public String describe() {
        return description.get();
    }
}
