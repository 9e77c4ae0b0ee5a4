package io.jshmem.data.table;

import io.jshmem.Codec;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.LongBinaryOperator;

/**
 * An encoded key and value, the same in a table, in a buffer of puts and in a message:
 *
 * <pre>
 * | key's length: 4 | value's length: 4 | key, then zeros to a multiple of 8 | value, then anything to a multiple of 8 |
 * </pre>
 *
 * So keys are hashed and compared a word at a time. The top bit of the key's length marks an entry that was replaced.
 */
public final class Entries {
    /** The most that a key and its value may take together, so that an entry fits a message. */
    public static final int MAX_BYTES = (1 << 30) - 64;

    static final int HEADER = 8;

    private static final int REPLACED = Integer.MIN_VALUE;
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Entries() {}

    /** An entry in an array of its own. */
    public static byte[] of(byte[] key, byte[] value) {
        if ((long) key.length + value.length > MAX_BYTES) {
            throw new IllegalArgumentException("a key of " + key.length + " bytes and a value of " + value.length
                    + " are past a map's limit of " + MAX_BYTES + " for both. Spread the value over several keys.");
        }
        byte[] entry = new byte[HEADER + padded(key.length) + padded(value.length)];
        putHeader(entry, 0, key.length, value.length);
        System.arraycopy(key, 0, entry, HEADER, key.length);
        System.arraycopy(value, 0, entry, valueAt(entry, 0), value.length);
        return entry;
    }

    /** An entry with no value, to look a key up with. */
    public static <K> byte[] ofKey(Codec<K> keys, K key) {
        return of(keys.encode(key), new byte[0]);
    }

    /** Encodes an entry into a buffer whose length is a multiple of 8. Returns its end, or -1 if it does not fit. */
    public static <K, V> int put(byte[] buffer, int at, Codec<K> keys, K key, Codec<V> values, V value) {
        int keyEnd = keys.encode(key, buffer, at + HEADER);
        if (keyEnd < 0 || keyEnd > buffer.length - Long.BYTES) {
            return -1;
        }
        WORD.set(buffer, keyEnd, 0L);
        int valueEnd = values.encode(value, buffer, padded(keyEnd));
        if (valueEnd < 0) {
            return -1;
        }
        putHeader(buffer, at, keyEnd - at - HEADER, valueEnd - padded(keyEnd));
        return padded(valueEnd);
    }

    public static <K> K key(byte[] bytes, int at, Codec<K> keys) {
        return keys.decode(bytes, at + HEADER, keyLength(bytes, at));
    }

    public static <V> V value(byte[] bytes, int at, Codec<V> values) {
        return values.decode(bytes, valueAt(bytes, at), valueLength(bytes, at));
    }

    /** Its lists, sets and maps can be changed. */
    static <V> V valueToMerge(byte[] bytes, int at, Codec<V> values) {
        return values.decodeModifiable(bytes, valueAt(bytes, at), valueLength(bytes, at));
    }

    public static int size(byte[] bytes, int at) {
        return HEADER + padded(keyLength(bytes, at)) + padded(valueLength(bytes, at));
    }

    /** The same on every member. Its lower half chooses the owner, and its upper half the place in a table. */
    public static long hash(byte[] bytes, int at) {
        int length = keyLength(bytes, at);
        long hash = length * 0xd6e8feb86659fd93L;
        int i = 0;
        while (i < length) {
            i += Long.BYTES;
            hash = (hash ^ word(bytes, at + i)) * 0x9e3779b97f4a7c15L;
            hash ^= hash >>> 29;
        }
        hash *= 0xbf58476d1ce4e5b9L;
        return hash ^ (hash >>> 32);
    }

    public static int owner(long hash, int members) {
        return (int) (((hash & 0xffff_ffffL) * members) >>> 32);
    }

    static boolean sameKey(byte[] a, int aAt, byte[] b, int bAt) {
        int length = keyLength(a, aAt);
        long difference = length ^ keyLength(b, bAt);
        int i = 0;
        while (i < length && difference == 0) {
            i += Long.BYTES;
            difference = word(a, aAt + i) ^ word(b, bAt + i);
        }
        return difference == 0;
    }

    static int compareKeys(byte[] a, int aAt, byte[] b, int bAt) {
        return Arrays.compareUnsigned(
                a, aAt + HEADER, aAt + HEADER + keyLength(a, aAt), b, bAt + HEADER, bAt + HEADER + keyLength(b, bAt));
    }

    /** Overwrites the value, if the new one takes as many words. Its array holds whole words. */
    static boolean replaceValue(byte[] bytes, int at, byte[] value, int length) {
        if (padded(length) != padded(valueLength(bytes, at))) {
            return false;
        }
        INT.set(bytes, at + Integer.BYTES, length);
        if (padded(length) == Long.BYTES) {
            WORD.set(bytes, valueAt(bytes, at), word(value, 0));
        } else {
            System.arraycopy(value, 0, bytes, valueAt(bytes, at), length);
        }
        return true;
    }

    /** Of two entries with one key, and values of one word. The first gets the result. */
    static void mergeWords(byte[] a, int aAt, byte[] b, int bAt, LongBinaryOperator merge) {
        int value = valueAt(b, bAt) - bAt;
        WORD.set(a, aAt + value, merge.applyAsLong(word(a, aAt + value), word(b, bAt + value)));
    }

    static byte[] withValue(byte[] bytes, int at, byte[] value) {
        return of(keyBytes(bytes, at), value);
    }

    static byte[] keyBytes(byte[] bytes, int at) {
        return Arrays.copyOfRange(bytes, at + HEADER, at + HEADER + keyLength(bytes, at));
    }

    static byte[] copy(byte[] bytes, int at) {
        return Arrays.copyOfRange(bytes, at, at + size(bytes, at));
    }

    static boolean isReplaced(byte[] bytes, int at) {
        return (int) INT.get(bytes, at) < 0;
    }

    static void markReplaced(byte[] bytes, int at) {
        INT.set(bytes, at, keyLength(bytes, at) | REPLACED);
    }

    static int padded(int length) {
        return (length + Long.BYTES - 1) & -Long.BYTES;
    }

    private static long word(byte[] bytes, int at) {
        return (long) WORD.get(bytes, at);
    }

    private static void putHeader(byte[] bytes, int at, int keyLength, int valueLength) {
        WORD.set(bytes, at, (long) valueLength << 32 | keyLength);
    }

    private static int keyLength(byte[] bytes, int at) {
        return (int) INT.get(bytes, at) & ~REPLACED;
    }

    static int valueLength(byte[] bytes, int at) {
        return (int) INT.get(bytes, at + Integer.BYTES);
    }

    private static int valueAt(byte[] bytes, int at) {
        return at + HEADER + padded(keyLength(bytes, at));
    }
}
