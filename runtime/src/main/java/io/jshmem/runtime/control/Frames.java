package io.jshmem.runtime.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.spi.bootstrap.Bootstrap;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Messages as bytes: a 4-byte length, a tag and the fields, big-endian. Text and bytes carry their own length. */
final class Frames {
    /** The longest frame: the largest published value, and room for its key. */
    static final int MAX_BYTES = Bootstrap.MAX_VALUE_BYTES + 1024;

    /** "jshmem" and the protocol's version. */
    private static final long MAGIC = 0x6a73686d656d_0001L;

    private static final byte HELLO = 1;
    private static final byte JOIN = 2;
    private static final byte PUBLISH = 3;
    private static final byte FENCE = 4;
    private static final byte FINISH = 5;
    private static final byte EXIT = 6;
    private static final byte THREW = 7;
    private static final byte PEER_FAILED = 8;
    private static final byte STALLED = 9;
    private static final byte QUERY = 10;
    private static final byte WAITING = 11;
    private static final byte LEAVE = 12;
    private static final byte LOOKUP = 13;
    private static final byte TIMED_OUT = 14;
    private static final byte REFUSED = 15;

    /** Three texts of this many characters fit a frame, at three bytes each. */
    private static final int MAX_TEXT = 100_000;

    private Frames() {}

    static void write(Message message, DataOutputStream stream) throws IOException {
        ByteArrayOutputStream frame = new ByteArrayOutputStream();
        encode(message, new DataOutputStream(frame));
        stream.writeInt(frame.size());
        frame.writeTo(stream);
    }

    /** Throws at the end of the stream, and on anything that {@link #write} cannot have written. */
    static Message read(DataInputStream stream) throws IOException {
        int length = stream.readInt();
        if (length < 1 || length > MAX_BYTES) {
            throw new IOException("a frame of " + length + " bytes; the limit is " + MAX_BYTES);
        }
        byte[] bytes = new byte[length];
        stream.readFully(bytes);
        ByteBuffer frame = ByteBuffer.wrap(bytes);
        try {
            Message message = decode(frame);
            if (frame.hasRemaining()) {
                throw new IOException("a frame that is longer than its message");
            }
            return message;
        } catch (BufferUnderflowException | IllegalArgumentException e) {
            throw new IOException("a garbled frame", e);
        }
    }

    // A pattern switch would cost every PE some 20 ms to link.
    @SuppressWarnings("IfChainToSwitch")
    private static void encode(Message message, DataOutputStream out) throws IOException {
        if (message instanceof Message.Hello hello) {
            out.writeByte(HELLO);
            out.writeLong(MAGIC);
            out.writeInt(hello.rank());
        } else if (message instanceof Message.Join join) {
            out.writeByte(JOIN);
            out.writeLong(TimeUnit.NANOSECONDS.convert(join.startupTimeout()));
            out.writeLong(TimeUnit.NANOSECONDS.convert(join.gracePeriod()));
            out.writeLong(TimeUnit.NANOSECONDS.convert(join.hangReport()));
        } else if (message instanceof Message.Publish publish) {
            out.writeByte(PUBLISH);
            out.writeInt(publish.pe());
            putText(out, publish.key());
            putBytes(out, publish.value());
        } else if (message instanceof Message.Fence) {
            out.writeByte(FENCE);
        } else if (message instanceof Message.Finish) {
            out.writeByte(FINISH);
        } else if (message instanceof Message.Leave) {
            out.writeByte(LEAVE);
        } else if (message instanceof Message.Exit exit) {
            out.writeByte(EXIT);
            out.writeInt(exit.status());
        } else if (message instanceof Message.Threw threw) {
            out.writeByte(THREW);
            putText(out, threw.blame().name());
            putText(out, threw.type());
            putText(out, threw.summary());
            putText(out, threw.trace());
        } else if (message instanceof Message.PeerFailed failed) {
            out.writeByte(PEER_FAILED);
            out.writeInt(failed.pe());
            putText(out, failed.reason());
        } else if (message instanceof Message.Stalled stalled) {
            out.writeByte(STALLED);
            out.writeBoolean(stalled.stalled());
        } else if (message instanceof Message.Query) {
            out.writeByte(QUERY);
        } else if (message instanceof Message.Lookup lookup) {
            out.writeByte(LOOKUP);
            out.writeInt(lookup.pe());
            putText(out, lookup.key());
        } else if (message instanceof Message.TimedOut timedOut) {
            out.writeByte(TIMED_OUT);
            putText(out, timedOut.limit());
        } else if (message instanceof Message.Refused refused) {
            out.writeByte(REFUSED);
            putText(out, refused.reason());
        } else {
            out.writeByte(WAITING);
            putText(out, ((Message.Waiting) message).what().orElse(""));
        }
    }

    private static Message decode(ByteBuffer in) throws IOException {
        byte tag = in.get();
        return switch (tag) {
            case HELLO -> {
                if (in.getLong() != MAGIC) {
                    throw new IOException("a greeting of another program or version");
                }
                yield new Message.Hello(in.getInt());
            }
            case JOIN ->
                new Message.Join(
                        Duration.ofNanos(in.getLong()), Duration.ofNanos(in.getLong()), Duration.ofNanos(in.getLong()));
            case PUBLISH -> new Message.Publish(in.getInt(), text(in), bytes(in));
            case FENCE -> new Message.Fence();
            case FINISH -> new Message.Finish();
            case LEAVE -> new Message.Leave();
            case EXIT -> new Message.Exit(in.getInt());
            case THREW -> new Message.Threw(Message.Blame.valueOf(text(in)), text(in), text(in), text(in));
            case PEER_FAILED -> new Message.PeerFailed(in.getInt(), text(in));
            case STALLED -> new Message.Stalled(in.get() != 0);
            case QUERY -> new Message.Query();
            case LOOKUP -> new Message.Lookup(in.getInt(), text(in));
            case TIMED_OUT -> new Message.TimedOut(text(in));
            case REFUSED -> new Message.Refused(text(in));
            case WAITING -> new Message.Waiting(Optional.of(text(in)).filter(what -> !what.isEmpty()));
            default -> throw new IOException("a frame with the unknown tag " + tag);
        };
    }

    private static void putText(DataOutputStream out, String text) throws IOException {
        String fitting = text.length() <= MAX_TEXT ? text : text.substring(0, MAX_TEXT) + " [cut]";
        putBytes(out, fitting.getBytes(UTF_8));
    }

    private static void putBytes(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static String text(ByteBuffer in) {
        return new String(bytes(in), UTF_8);
    }

    private static byte[] bytes(ByteBuffer in) {
        int length = in.getInt();
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }
}
