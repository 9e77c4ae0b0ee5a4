package io.jshmem.runtime.message;

import io.jshmem.runtime.link.Buffer;
import io.jshmem.runtime.link.Links;
import io.jshmem.runtime.profile.Profile;
import io.jshmem.runtime.profile.WaitCause;
import io.jshmem.runtime.progress.Wait;
import java.lang.foreign.MemorySegment;

/** The parcel that a mailbox's owner is filling for one member, and the wait for room there. Its fields are the hot path's. */
public final class Outbox implements Wait {
    private static final byte[] NO_BUFFER = {};

    final MailboxState<?> mailbox;
    final MailFlow flow;
    public byte[] buffer = NO_BUFFER;
    MemorySegment memory = MemorySegment.NULL;
    public int fill;

    /** A send that leaves {@link #fill} above this must keep pace. It is -1 while that is due in any case. */
    public int limit;

    /** The messages in the buffer, where their size varies. */
    int count;

    /** Whether it is on its owner's list of those to flush, and its mailbox is alive. */
    boolean open;

    /** Whether nothing was sent since the last flush. */
    boolean idle = true;

    private final int fixedBytes;
    private Buffer contents = Buffer.NOWHERE;
    private long sealed;

    Outbox(MailboxState<?> mailbox, MailFlow flow) {
        this.mailbox = mailbox;
        this.flow = flow;
        fixedBytes = mailbox.fixedBytes;
    }

    /** The messages sent so far, those in the buffer too. */
    long sent() {
        return sealed + buffered();
    }

    int buffered() {
        return fixedBytes > 0 ? fill / fixedBytes : count;
    }

    boolean isFull() {
        return fill + fixedBytes > buffer.length;
    }

    /** Whether the member has yet to take up what it was sent, so that a send must wait. */
    boolean isBehind() {
        return !flow.hasCredit() || flow.link.isBacklogged();
    }

    void needBuffer() {
        if (buffer.length == 0) {
            buffer = new byte[mailbox.load + Links.HEADER_ROOM / 2];
            memory = MemorySegment.ofArray(buffer);
            contents = Buffer.of(memory);
            resetLimit();
        }
    }

    void resetLimit() {
        limit = isBehind() ? -1 : buffer.length - fixedBytes;
    }

    /** Sends the buffer's messages, if any. It never waits, so it may overdraw the credit; the next send makes up for that. */
    void seal() {
        int messages = buffered();
        if (messages > 0) {
            int length = fill;
            fill = 0;
            count = 0;
            limit = -1;
            count(length, messages);
            flow.send(-messages, mailbox.inbox.epoch, contents, length);
        }
    }

    /** Sends one message in pieces, straight from where it lies. The receiver does not run meanwhile, and so cannot change it. */
    void sendWhole(Buffer message, long at, long bytes) {
        seal();
        limit = -1;
        count(bytes, 1);
        flow.begin(message, at, bytes, mailbox.inbox.epoch);
        try {
            flow.push();
            while (flow.isSending()) {
                mailbox.office.waits.await(this);
            }
        } catch (RuntimeException | Error e) {
            // The member would wait for the rest.
            mailbox.office.health.broke(e);
            throw e;
        }
    }

    void sendNotice(byte[] text) {
        seal();
        limit = -1;
        count(text.length, 1);
        flow.send(MailFlow.NOTICE, mailbox.inbox.epoch, Buffer.of(MemorySegment.ofArray(text)), text.length);
    }

    /** Seals, and has the next send open it again. */
    void flush() {
        if (open) {
            open = false;
            idle = true;
            seal();
        }
    }

    @Override
    public boolean isOver() {
        if (flow.isSending()) {
            return flow.push();
        }
        mailbox.office.links.serveNow();
        return !isBehind() || (mailbox.isServed() && mailbox.receivers.isDue());
    }

    @Override
    public WaitCause cause() {
        return WaitCause.MAIL;
    }

    @Override
    public boolean crossesNetwork() {
        return flow.link.isFar();
    }

    @Override
    public boolean needsPollers() {
        return flow.link.isFar();
    }

    @Override
    public String describe() {
        return "room to send to PE " + flow.link.pe() + " on " + mailbox;
    }

    private void count(long bytes, int messages) {
        sealed += messages;
        Profile profile = mailbox.office.profile;
        if (profile != null) {
            profile.moved(flow.link.pe(), bytes, messages);
        }
    }
}
