package io.jshmem.runtime.message;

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

    private static final MethodType SEND_TYPE = MethodType.methodType(void.class, Outbox.class, Object.class);
    private static final MethodHandle WRITE_ANY = find("writeAny", SEND_TYPE);
    private static final MethodHandle WRITE_FIXED = find("writeFixed", SEND_TYPE.insertParameterTypes(0, Format.class));
    private static final MethodType TEST_TYPE = SEND_TYPE.changeReturnType(boolean.class);
    private static final MethodHandle HAS_CLASS = find("hasClass", TEST_TYPE.insertParameterTypes(0, Class.class));
    private static final MethodHandle HAS_FORMAT =
            find("hasFormat", MethodType.methodType(boolean.class, Format.class, Outbox.class));
    private static final MutableCallSite SITE = new MutableCallSite(WRITE_ANY);
    private static final MethodHandle WRITE = SITE.dynamicInvoker();
    private static final SequencedMap<Class<?>, Format<?>> CHAINED = new LinkedHashMap<>();

    /**
     * The slow ways. They are not final, so that the JIT cannot inline them: that would make {@code send} too large to be
     * inlined into the program in turn.
     */
    private static MethodHandle openOutOfLine =
            find("open", MethodType.methodType(Outbox.class, Sender.class, int.class));

    private static MethodHandle writeOutOfLine = find("write", SEND_TYPE);
    private static MethodHandle keepPaceOutOfLine = find("keepPace", MethodType.methodType(void.class, Outbox.class));

    private FixedSends() {}

    static void send(Sender<?> sender, int rank, Object message) {
        try {
            Outbox outbox = sender.outboxIfOpen(rank);
            if (outbox == null) {
                outbox = (Outbox) openOutOfLine.invokeExact(sender, rank);
            }
            WRITE.invokeExact(outbox, message);
            if (outbox.fill > outbox.limit) {
                keepPaceOutOfLine.invokeExact(outbox);
            }
        } catch (Throwable e) {
            throw FixedSends.<RuntimeException>asIs(e);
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
        MethodHandle chain = WRITE_ANY;
        for (Map.Entry<Class<?>, Format<?>> entry : CHAINED.entrySet()) {
            MethodHandle branch = MethodHandles.guardWithTest(
                    HAS_FORMAT.bindTo(entry.getValue()), WRITE_FIXED.bindTo(entry.getValue()), WRITE_ANY);
            chain = MethodHandles.guardWithTest(HAS_CLASS.bindTo(entry.getKey()), branch, chain);
        }
        SITE.setTarget(chain);
    }

    static <T> void writeFixed(Format<T> format, Outbox outbox, T message) {
        byte[] buffer = outbox.buffer;
        outbox.fill = format.write(message, buffer, outbox.fill, buffer.length);
    }

    static void writeAny(Outbox outbox, Object message) throws Throwable {
        writeOutOfLine.invokeExact(outbox, message);
    }

    static Outbox open(Sender<?> sender, int rank) {
        return sender.open(rank);
    }

    @SuppressWarnings("unchecked") // The mailbox's send took it as a message.
    static void write(Outbox outbox, Object message) {
        ((Sender<Object>) outbox.sender).write(outbox, message);
    }

    static void keepPace(Outbox outbox) {
        outbox.sender.keepPace(outbox);
    }

    static boolean hasClass(Class<?> type, Outbox outbox, Object message) {
        return message.getClass() == type;
    }

    @SuppressWarnings("ReferenceEquality") // A type has one format.
    static boolean hasFormat(Format<?> format, Outbox outbox) {
        return outbox.format == format;
    }

    /** Whatever a receiver throws leaves the send unchanged. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private static <E extends Throwable> E asIs(Throwable thrown) throws E {
        throw (E) thrown;
    }

    private static MethodHandle find(String name, MethodType type) {
        try {
            return MethodHandles.lookup().findStatic(FixedSends.class, name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot find " + name, e);
        }
    }
}
