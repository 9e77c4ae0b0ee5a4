package io.jshmem.runtime.profile;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one PE measured.
 *
 * @param bytes moved by this PE, by the target's cell
 * @param operations issued by this PE, by the target's cell
 * @param sizes operations by size class
 * @param waitNanos by cause
 * @param advice on how to be quicker, or empty
 */
record PeProfile(
        long wallNanos,
        List<Long> bytes,
        List<Long> operations,
        List<Long> sizes,
        List<Long> waitNanos,
        Map<String, Long> peersByTransport,
        Map<String, Long> counters,
        String advice) {
    static final int SIZE_CLASSES = Long.SIZE;

    /** Beyond this many PEs, neighbouring ones share a cell of the heat map. */
    private static final int MOST_CELLS = 256;

    static int pesPerCell(int nPes) {
        return Math.ceilDiv(nPes, MOST_CELLS);
    }

    static int cells(int nPes) {
        return Math.ceilDiv(nPes, pesPerCell(nPes));
    }

    static int cellOf(int pe, int nPes) {
        return pe / pesPerCell(nPes);
    }

    /** Class k holds the sizes above 2^(k-1), up to 2^k. */
    static int sizeClassOf(long bytes) {
        return bytes <= 1 ? 0 : Long.SIZE - Long.numberOfLeadingZeros(bytes - 1);
    }

    byte[] pack() {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(packed)) {
            out.writeLong(wallNanos);
            for (List<Long> numbers : List.of(bytes, operations, sizes, waitNanos)) {
                out.writeInt(numbers.size());
                for (long number : numbers) {
                    out.writeLong(number);
                }
            }
            for (Map<String, Long> named : List.of(peersByTransport, counters)) {
                out.writeInt(named.size());
                for (Map.Entry<String, Long> entry : named.entrySet()) {
                    out.writeUTF(entry.getKey());
                    out.writeLong(entry.getValue());
                }
            }
            out.writeUTF(advice);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    static PeProfile unpack(byte[] packed) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(packed))) {
            return new PeProfile(
                    in.readLong(),
                    numbers(in),
                    numbers(in),
                    numbers(in),
                    numbers(in),
                    named(in),
                    named(in),
                    in.readUTF());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Long> numbers(DataInputStream in) throws IOException {
        List<Long> numbers = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            numbers.add(in.readLong());
        }
        return numbers;
    }

    private static Map<String, Long> named(DataInputStream in) throws IOException {
        Map<String, Long> named = new TreeMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            named.put(in.readUTF(), in.readLong());
        }
        return named;
    }
}
