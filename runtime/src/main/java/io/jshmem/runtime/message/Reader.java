package io.jshmem.runtime.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.ShmemException;
import io.jshmem.runtime.codec.Format;
import io.jshmem.runtime.link.ArrayBuffer;
import io.jshmem.runtime.link.Parcel;
import io.jshmem.runtime.link.ParcelBytes;
import io.jshmem.runtime.progress.ProgressLoop;
import java.lang.reflect.Array;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The receiving side of a mailbox: it takes messages out, for the program or its receiver. */
public final class Reader<T> {
    /** Hears of a message that could not be decoded or handled, or of a notice in its place. */
    @FunctionalInterface
    public interface FailureListener {
        /** Returns false if the exception is to pass on. */
        boolean failed(int from, Throwable cause, boolean isNotice);
    }

    @Nullable
    Delivery<T> delivery;

    private final MailboxState<T> mailbox;
    private final Format<T> format;
    private final Inbox inbox;
    private final ProgressLoop waits;
    private final ArrayBuffer array = new ArrayBuffer();
    private FailureListener listener = (_, _, _) -> false;
    private int lastSender = -1;

    Reader(MailboxState<T> mailbox) {
        this.mailbox = mailbox;
        format = mailbox.format;
        inbox = mailbox.inbox;
        waits = mailbox.office.waits;
    }

    public void onReceive(Delivery<T> receiver) {
        mailbox.requireOutsideReceivers("onReceive");
        delivery = receiver;
    }

    public void onFailure(FailureListener failures) {
        listener = failures;
    }

    public int lastSender() {
        mailbox.requireUsable("lastSender");
        return lastSender;
    }

    public T receive(int from) {
        MailFlow flow = enter(from);
        await(flow);
        return take(flow);
    }

    public T receive() {
        requireReceivable("receive");
        waits.flush();
        while (true) {
            waits.await(inbox, ProgressLoop.FOR_EVER, true);
            MailFlow ended = inbox.ended(mailbox.team.members().size() - 1);
            MailFlow flow = inbox.next();
            if (flow != null) {
                return takeInTurn(flow);
            } else if (ended != null) {
                throw mailbox.ownerEnded(ended);
            }
        }
    }

    public Optional<T> tryReceive() {
        requireReceivable("tryReceive");
        waits.flushIfDue();
        MailFlow flow = inbox.next();
        if (flow == null) {
            waits.idle();
            flow = inbox.next();
        }
        return flow == null ? Optional.empty() : Optional.of(takeInTurn(flow));
    }

    /** Posts the array first, so that a message which is yet to come goes straight into it. */
    public int receive(int from, T elements, int offset) {
        mailbox.requireRange("receive", elements, offset, 0);
        MailFlow flow = enter(from);
        try {
            if (mailbox.office.delays != null) {
                await(flow);
            }
            long at = array.hold(elements).bytesOf(offset);
            long room = array.byteSize() - at;
            flow.expect(array, at, room);
            while (flow.length() < 0) {
                Parcel head = flow.peek();
                if (head != null && !flow.accepts(head.info)) {
                    return copyPacked(flow, head, at, room);
                }
                waitOnce(flow);
            }
            lastSender = from;
            return array.elementsIn(finish(flow));
        } finally {
            flow.endReceive();
            array.release();
        }
    }

    /** Hands the receiver what has arrived by now, and returns how many messages. */
    long handleArrived() {
        long before = inbox.taken;
        for (int turns = inbox.listed(); turns > 0; turns--) {
            MailFlow flow = inbox.first();
            for (long upTo = flow.held(); flow.dropped() < upTo && flow.next() != null; ) {
                handle(flow, Objects.requireNonNull(delivery));
            }
            inbox.passTurn();
        }
        return inbox.taken - before;
    }

    private void handle(MailFlow flow, Delivery<T> receiver) {
        Parcel head = Objects.requireNonNull(flow.peek());
        int left = head.left;
        if (head.info == MailFlow.NOTICE) {
            ShmemException notice = new ShmemException(new String(head.bytes, 0, head.length, UTF_8));
            head.left = 0;
            took(flow, head, left);
            listener.failed(flow.rank, notice, true);
            return;
        }
        try {
            if (head.info >= 0 || mailbox.elementType != null) {
                receiver.deliver(flow.rank, take(flow));
                return;
            }
            try {
                receiver.deliverAll(flow.rank, head);
            } finally {
                took(flow, head, left);
            }
        } catch (Throwable e) {
            if (!listener.failed(flow.rank, e, false)) {
                throw e;
            }
        }
    }

    private MailFlow enter(int from) {
        requireReceivable("receive");
        mailbox.requireMember("receive from", from);
        waits.flush();
        return inbox.with(from);
    }

    private void await(MailFlow flow) {
        while (flow.next() == null) {
            waitOnce(flow);
        }
    }

    /** A farewell comes after all of its sender's mail. */
    private void waitOnce(MailFlow flow) {
        if (flow.endedThread() != null && !flow.hasMail() && flow.length() < 0) {
            throw mailbox.ownerEnded(flow);
        }
        waits.await(flow, ProgressLoop.FOR_EVER, true);
    }

    /** Once a message has begun, its sender is in the call that sends it, so this ignores an interrupt. */
    private long finish(MailFlow flow) {
        try {
            while (flow.isReceiving()) {
                if (!flow.pull()) {
                    waits.await(flow);
                }
            }
        } catch (RuntimeException | Error e) {
            // The rest of the message would be taken for the next one.
            mailbox.office.health.broke(e);
            throw e;
        }
        inbox.taken++;
        return flow.length();
    }

    private T takeInTurn(MailFlow flow) {
        long dropped = flow.dropped();
        try {
            return take(flow);
        } finally {
            if (flow.dropped() != dropped) {
                inbox.passTurn();
            }
        }
    }

    /** The message counts as taken even if it cannot be decoded, but not if the heap has no room for its bytes. */
    @SuppressWarnings("unchecked") // The members agreed on the type.
    private T take(MailFlow flow) {
        Parcel head = Objects.requireNonNull(flow.peek());
        Class<?> elementType = mailbox.elementType;
        int length = (int) lengthOfNext(head);
        lastSender = flow.rank;
        if (head.info < 0 && elementType == null) {
            int left = head.left--;
            head.at += length + (mailbox.fixedBytes > 0 ? 0 : Integer.BYTES);
            try {
                return format.read(head.bytes, head.at - length, length);
            } finally {
                took(flow, head, left);
            }
        }
        Object whole =
                elementType == null ? new byte[length] : Array.newInstance(elementType, length / mailbox.elementBytes);
        try {
            array.hold(whole);
            if (head.info < 0) {
                copyPacked(flow, head, 0, length);
            } else {
                flow.expect(array, 0, length);
                finish(flow);
            }
        } finally {
            flow.endReceive();
            array.release();
        }
        return elementType == null ? format.read((byte[]) whole, 0, length) : (T) whole;
    }

    private int copyPacked(MailFlow flow, Parcel head, long at, long room) {
        long length = lengthOfNext(head);
        if (length > room) {
            throw new IllegalArgumentException("PE " + mailbox.office.health.myPe() + ": the next message from PE "
                    + flow.link.pe() + " on " + mailbox + " has " + array.elementsIn(length)
                    + " elements, and the array has room for " + array.elementsIn(room)
                    + ". It stays the next: receive it with more room.");
        }
        array.write(at, head.memory, (long) head.at + Integer.BYTES, length);
        head.at += Integer.BYTES + (int) length;
        lastSender = flow.rank;
        took(flow, head, head.left--);
        return array.elementsIn(length);
    }

    private long lengthOfNext(Parcel head) {
        return head.info >= 0
                ? head.info
                : mailbox.fixedBytes > 0 ? mailbox.fixedBytes : ParcelBytes.getInt(head.bytes, head.at);
    }

    private void took(MailFlow flow, Parcel head, int leftBefore) {
        inbox.taken += leftBefore - head.left;
        if (head.left == 0) {
            flow.drop();
        }
    }

    private void requireReceivable(String call) {
        mailbox.requireOutsideReceivers(call);
        if (delivery != null) {
            throw new IllegalStateException("PE " + mailbox.office.health.myPe() + ": " + call + " on " + mailbox
                    + ", whose receiver takes all its messages. Use poll(), or a mailbox without onReceive.");
        }
    }
}
