package io.jshmem;

import io.jshmem.runtime.codec.Format;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns values of one type into bytes and back, for mailboxes and for collectives on values. Any thread may use a
 * codec. The bytes are for one job, and are no storage format. A value may take up to 1 GiB, and its records may nest
 * 1,000 deep.
 *
 * @param <T> the type of the values, which are never null
 */
public final class Codec<T> {
    private static final ClassValue<Codec<?>> OF_TYPE = new ClassValue<>() {
        @Override
        protected Codec<?> computeValue(Class<?> type) {
            return new Codec<>(Format.of(type), type);
        }
    };

    private static final ClassValue<Codec<?>> OF_KEYS = new ClassValue<>() {
        @Override
        protected Codec<?> computeValue(Class<?> type) {
            return new Codec<>(Format.ofKeys(type), type);
        }
    };

    /** Gives a value's bytes. It may not call jshmem. */
    @FunctionalInterface
    public interface Encoder<T> {
        /** A checked exception becomes an {@link IllegalArgumentException}. */
        byte[] encode(T value) throws Exception;
    }

    /** Rebuilds a value from its bytes, which it may keep. It may not call jshmem. */
    @FunctionalInterface
    public interface Decoder<T> {
        /** A checked exception becomes an {@link IllegalArgumentException}. */
        T decode(byte[] bytes) throws Exception;
    }

    private final Format<T> format;

    /** Null in a codec of the user's. */
    private final @Nullable Class<?> type;

    private Codec(Format<T> format, @Nullable Class<?> type) {
        this.format = format;
        this.type = type;
    }

    /**
     * The codec of a primitive or its box, {@code String}, an enum, {@code UUID}, {@code BigInteger}, {@code BigDecimal},
     * {@code Instant}, {@code Duration}, {@code LocalDate}, {@code LocalTime}, {@code LocalDateTime}, {@code
     * OffsetDateTime} or {@code ZoneOffset}; of a record or a sealed interface of these; or of an array of these. It is
     * made once for each type.
     *
     * <p>Inside a record there may also be a {@code List}, {@code Set}, {@code Map}, {@code Optional} or generic record
     * of such types, nested, with its type arguments. Collections come back unmodifiable, in the order iterated.
     * Components and elements may be null. Records may be private and recursive, and are rebuilt through their
     * constructor. On the module path their package must be open. Every string comes back equal, and every float with
     * its bits.
     *
     * <p>No class name travels. Members compare a fingerprint of the components' names and types, the enum constants
     * and the permitted subtypes.
     *
     * @throws IllegalArgumentException for any other type; it names the component
     */
    @SuppressWarnings("unchecked")
    public static <T> Codec<T> of(Class<T> type) {
        return (Codec<T>) OF_TYPE.get(Objects.requireNonNull(type, "type"));
    }

    /** A codec of your own, as for Protobuf, Kryo or Jackson. Members compare its name. */
    public static <T> Codec<T> of(String name, Encoder<? super T> encoder, Decoder<? extends T> decoder) {
        Objects.requireNonNull(name, "name");
        Objects.requireNonNull(encoder, "encoder");
        Objects.requireNonNull(decoder, "decoder");
        return new Codec<>(Format.<T>of(name, encoder::encode, decoder::decode), null);
    }

    /**
     * A codec of your own that works in a mailbox's buffers, so that a message needs no array of its own. The writer
     * puts exactly {@code size} bytes, and the reader gets those. Neither may keep the buffer, or call jshmem. A mailbox
     * runs the reader only when it hands the message over, so the reader may fill and return the same object each time.
     */
    public static <T> Codec<T> ofBuffers(
            String name,
            ToIntFunction<? super T> size,
            BiConsumer<? super T, ByteBuffer> writer,
            Function<ByteBuffer, ? extends T> reader) {
        Objects.requireNonNull(name, "name");
        Objects.requireNonNull(size, "size");
        Objects.requireNonNull(writer, "writer");
        Objects.requireNonNull(reader, "reader");
        return new Codec<>(Format.ofBuffers(name, size, writer, reader), null);
    }

    /**
     * The value's bytes.
     *
     * @throws IllegalArgumentException if the value is too large, nests too deep or contains itself
     */
    public byte[] encode(T value) {
        return format.encode(value);
    }

    /**
     * The value that {@link #encode} turned into these bytes.
     *
     * @throws IllegalArgumentException if they are cut or corrupt, or a record's constructor refuses them
     */
    public T decode(byte[] bytes) {
        return format.read(bytes, 0, bytes.length);
    }

    /**
     * Encodes into a buffer of the caller's, to pack many values with no array for each.
     *
     * @return the position after the value, or -1 if it does not fit
     */
    public int encode(T value, byte[] buffer, int at) {
        Objects.checkFromToIndex(at, buffer.length, buffer.length);
        return format.write(value, buffer, at, buffer.length);
    }

    /** Decodes the value that takes exactly these bytes of a buffer. */
    public T decode(byte[] buffer, int from, int length) {
        Objects.checkFromIndexSize(from, length, buffer.length);
        return format.read(buffer, from, length);
    }

    /** As {@link #decode(byte[], int, int)}, but the value's lists, sets and maps can be changed, as by a merge. */
    public T decodeModifiable(byte[] buffer, int from, int length) {
        Objects.checkFromIndexSize(from, length, buffer.length);
        return format.readModifiable(buffer, from, length);
    }

    /**
     * This codec for values that are compared by their bytes: it gives all NaNs the same ones. A codec of your own is
     * returned as it is.
     */
    @SuppressWarnings("unchecked")
    public Codec<T> forKeys() {
        return type == null ? this : (Codec<T>) OF_KEYS.get(type);
    }

    /**
     * Whether the type has a {@code Set} or a {@code Map} in it, so that equal values can differ in their bytes. It is
     * false for a codec of your own.
     */
    public boolean hasSetOrMap() {
        return format.hasSetOrMap();
    }

    @Override
    public String toString() {
        return "Codec<" + format.name() + ">";
    }

    @Nullable
    Class<?> type() {
        return type;
    }

    Format<T> format() {
        return format;
    }
}
