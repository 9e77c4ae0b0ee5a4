package io.jshmem.runtime.message;

import io.jshmem.runtime.codec.Format;
import io.jshmem.runtime.link.Links;
import java.lang.foreign.MemorySegment;

/** The parcel that a mailbox's owner is filling for one member. Its fields are the hot path's. */
final class Outbox {
    private static final byte[] NO_BUFFER = {};

    final Sender<?> sender;
    final Format<?> format;
    final int rank;
    final PostedMail posted;
    byte[] buffer = NO_BUFFER;
    int fill = MailFormat.MESSAGES;

    /** A send that leaves {@link #fill} above this takes the slow way. It is -1 while that must wait for the target. */
    int limit;

    /** The messages in the buffer, where their size varies. */
    int count;

    /** Whether it has a buffer, is on its owner's list of those to flush, and its mailbox is alive. */
    boolean open;

    private final MailboxState<?> mailbox;
    private final int fixedBytes;
    private long sealed;

    Outbox(MailboxState<?> mailbox, int rank, int fixedBytes, PostedMail posted) {
        this.mailbox = mailbox;
        sender = mailbox.sender();
        format = mailbox.format();
        this.rank = rank;
        this.fixedBytes = fixedBytes;
        this.posted = posted;
    }

    /** The messages sent so far, those in the buffer too. */
    long sent() {
        return sealed + buffered();
    }

    int buffered() {
        return fixedBytes > 0 ? (fill - MailFormat.MESSAGES) / fixedBytes : count;
    }

    boolean isFull() {
        return fill + fixedBytes > buffer.length;
    }

    void open(int load) {
        if (buffer.length == 0) {
            buffer = new byte[load + Links.HEADER_ROOM / 2];
        }
        open = true;
        resetLimit();
    }

    void resetLimit() {
        limit = posted.isBacklogged() ? -1 : buffer.length - fixedBytes;
    }

    /** Has the send under way keep pace, since a parcel has left. */
    void endWithPause() {
        limit = -1;
    }

    /** Posts the buffer's messages, if any. It never waits. */
    void seal() {
        int messages = buffered();
        if (messages > 0) {
            int length = fill;
            fill = MailFormat.MESSAGES;
            count = 0;
            sealed += messages;
            posted.post(buffer, length, messages, mailbox.epoch());
        }
    }

    void postLong(MemorySegment bytes, int kind) {
        seal();
        sealed++;
        posted.postLong(bytes, kind, mailbox.epoch());
        endWithPause();
    }

    /** Seals, and has the next send open it again. */
    void flush() {
        if (open) {
            open = false;
            seal();
        }
    }
}
