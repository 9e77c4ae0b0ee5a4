package io.jshmem.runtime.message;

import io.jshmem.ShmemException;
import io.jshmem.runtime.codec.Format;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;

/**
 * Sends messages of a fixed size without garbage, however many mailboxes and types a program has. A plain call to the
 * mailbox's format would be shared by all of them, so the JIT could not inline it, and each message would have to be
 * allocated. Here every send passes a chain of tests on the message's class. Where the program has just made the message,
 * the JIT knows that class and keeps one branch, in which the format is a constant.
 */
final class FixedSends {
    /** A longer chain would be too large to inline. The types that first sent most recently keep their place. */
    private static final int MOST_TYPES = 12;

    private static final MethodType SEND_TYPE =
            MethodType.methodType(void.class, MailboxState.class, int.class, Object.class);
    private static final MethodHandle SEND_ANY = find("sendAny", SEND_TYPE);
    private static final MethodHandle SEND_FIXED = find("sendFixed", SEND_TYPE.insertParameterTypes(0, Format.class));
    private static final MethodType TEST_TYPE = SEND_TYPE.changeReturnType(boolean.class);
    private static final MethodHandle HAS_CLASS = find("hasClass", TEST_TYPE.insertParameterTypes(0, Class.class));
    private static final MethodHandle HAS_FORMAT =
            find("hasFormat", MethodType.methodType(boolean.class, Format.class, MailboxState.class));
    private static final MutableCallSite SITE = new MutableCallSite(SEND_ANY);
    private static final MethodHandle SEND = SITE.dynamicInvoker();
    private static final SequencedMap<Class<?>, Format<?>> CHAINED = new LinkedHashMap<>();

    private FixedSends() {}

    static void send(MailboxState<?> mailbox, int rank, Object message) {
        try {
            SEND.invokeExact(mailbox, rank, message);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new ShmemException(e.toString(), e);
        }
    }

    /** Gives a class its branch. Compiled code that sends is then compiled again. */
    static synchronized void chain(Class<?> type, Format<?> format) {
        if (CHAINED.putIfAbsent(type, format) != null) {
            return;
        }
        if (CHAINED.size() > MOST_TYPES) {
            CHAINED.pollFirstEntry();
        }
        MethodHandle chain = SEND_ANY;
        for (Map.Entry<Class<?>, Format<?>> entry : CHAINED.entrySet()) {
            MethodHandle branch = MethodHandles.guardWithTest(
                    HAS_FORMAT.bindTo(entry.getValue()), SEND_FIXED.bindTo(entry.getValue()), SEND_ANY);
            chain = MethodHandles.guardWithTest(HAS_CLASS.bindTo(entry.getKey()), branch, chain);
        }
        SITE.setTarget(chain);
    }

    static <T> void sendAny(MailboxState<T> mailbox, int rank, T message) {
        mailbox.sender().sendAny(rank, message);
    }

    static <T> void sendFixed(Format<T> format, MailboxState<T> mailbox, int rank, T message) {
        Sender<T> sender = mailbox.sender();
        Outbox outbox = sender.outboxFor(rank);
        byte[] buffer = outbox.buffer;
        int end = format.write(message, buffer, outbox.fill, buffer.length);
        outbox.fill = end;
        if (end > outbox.limit) {
            sender.afterFixed(outbox);
        }
    }

    static boolean hasClass(Class<?> type, MailboxState<?> mailbox, int rank, Object message) {
        return message.getClass() == type;
    }

    @SuppressWarnings("ReferenceEquality") // A type has one format.
    static boolean hasFormat(Format<?> format, MailboxState<?> mailbox) {
        return mailbox.format() == format;
    }

    private static MethodHandle find(String name, MethodType type) {
        try {
            return MethodHandles.lookup().findStatic(FixedSends.class, name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot find " + name, e);
        }
    }
}
