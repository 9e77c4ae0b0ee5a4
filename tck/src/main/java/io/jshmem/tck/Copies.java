package io.jshmem.tck;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.ComponentException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** The checks on moving bytes, which transports and single-copy modules share. */
final class Copies {
    /** On both sides of the sizes at which libraries change protocol. */
    private static final long[] SIZES = {0, 1, 3, 8, 63, 257, 4096, 8193, 65_537, (1 << 20) + 1};

    private static final int MARGIN = 9;
    private static final int THREADS = 3;

    private Copies() {}

    private interface Case {
        /** The transfer's buffer is {@code padded} without its margins. */
        void run(long offset, MemorySegment padded, String what);
    }

    private static void forEachCase(Case each) {
        try (Arena arena = Arena.ofConfined()) {
            long most = RegionShape.SIZE + 2 * MARGIN;
            for (MemorySegment room : List.of(arena.allocate(most), MemorySegment.ofArray(new byte[(int) most]))) {
                for (long size : SIZES) {
                    for (long offset : new long[] {0, 61, RegionShape.SIZE - size}) {
                        String what = size + " bytes at offset " + offset + " with a buffer "
                                + (room.isNative() ? "in a confined arena" : "on the Java heap");
                        each.run(offset, room.asSlice(0, size + 2 * MARGIN), what);
                    }
                }
            }
        }
    }

    private static MemorySegment inner(MemorySegment padded) {
        return padded.asSlice(MARGIN, padded.byteSize() - 2 * MARGIN);
    }

    static void puts(Path path) {
        Noise noise = new Noise(1);
        forEachCase((offset, padded, what) -> {
            MemorySegment source = inner(padded);
            source.copyFrom(noise.next(source.byteSize()));
            path.target().model().write(offset, source);
            path.put(offset, offset == 0 ? source.asReadOnly() : source);
            source.fill((byte) 0);
            path.complete();
            path.target().verify("a write of " + what);
        });
    }

    static void gets(Path path) {
        Noise noise = new Noise(2);
        Exposed target = path.target();
        MemorySegment room = MemorySegment.ofArray(new byte[(int) RegionShape.SIZE + 2 * MARGIN]);
        forEachCase((offset, padded, what) -> {
            padded.copyFrom(noise.next(padded.byteSize()));
            MemorySegment expected = room.asSlice(0, padded.byteSize()).copyFrom(padded);
            target.model().read(offset, inner(expected));
            path.get(offset, inner(padded));
            target.assertSame(inner(expected), inner(padded), "a read of " + what);
            target.assertSame(expected, padded, "the buffer and its margins after a read of " + what);
        });
        target.verify("reads");
    }

    /** Near misses come first: they land in the guard bytes, and end the rule before a far one can crash the JVM. */
    static void outOfRange(Path path) {
        long size = path.target().region().byteSize();
        long[][] ranges = {
            {size, 1},
            {size - 7, 8},
            {-1, 8},
            {1, RegionShape.SIZE},
            {1L << 32, 8},
            {Long.MAX_VALUE - 3, 8},
            {Long.MIN_VALUE, 8}
        };
        for (long[] range : ranges) {
            String what = range[1] + " bytes at offset " + range[0] + " of " + size;
            MemorySegment noise = new Noise(3).next(range[1]);
            MemorySegment buffer =
                    MemorySegment.ofArray(new byte[(int) range[1]]).copyFrom(noise);
            refused(path, "a write of " + what, () -> path.put(range[0], buffer));
            refused(path, "a read of " + what, () -> path.get(range[0], buffer));
            path.target().assertSame(noise, buffer, "the buffer of a refused read of " + what);
        }
        stillReads(path);
    }

    static void readOnly(Path path) {
        for (long size : new long[] {1, 8, 65_537}) {
            refused(path, "a write of " + size + " bytes", () -> path.put(8, new Noise(4).next(size)));
        }
        stillReads(path);
    }

    static void refused(Path path, String what, Runnable access) {
        var _ = assertThrows(
                AccessRefusedException.class,
                () -> {
                    access.run();
                    path.complete();
                },
                what + " (" + path.target() + ")");
        path.target().verify(what + ", although refused,");
    }

    private static void stillReads(Path path) {
        Exposed target = path.target();
        MemorySegment bytes = MemorySegment.ofArray(
                new byte[(int) Math.min(100, target.region().byteSize())]);
        path.get(0, bytes);
        path.complete();
        target.assertSame(target.expected(0, bytes.byteSize()), bytes, "a read after a refusal");
    }

    /** Each thread writes a stripe of its own and reads it back. Its last write is completed by another thread. */
    static void fromThreads(KitPe<?> pe, Path path) {
        Exposed target = path.target();
        long stripe = RegionShape.SIZE / THREADS;
        pe.inParallel(THREADS, thread -> {
            Noise noise = new Noise(thread);
            long offset = thread * stripe;
            for (int round = 0; round < 20; round++) {
                MemorySegment data = noise.next(SIZES[1 + (round + thread) % (SIZES.length - 2)]);
                MemorySegment back = MemorySegment.ofArray(new byte[(int) data.byteSize()]);
                target.model().write(offset, data);
                path.put(offset, data);
                path.complete();
                path.get(offset, back);
                target.assertSame(data, back, "what thread " + thread + " wrote and read back");
            }
            MemorySegment last = noise.next(stripe);
            target.model().write(offset, last);
            path.put(offset, last);
        });
        path.complete();
        target.verify("writes of several threads");
    }

    static void keys(Exposed target, Consumer<byte[]> unpackAndClose) {
        byte[] key = target.registration().packKey().clone();
        assertArrayEquals(key, target.registration().packKey(), "the second packKey() of " + target);
        unpackAndClose.accept(key.clone());
        cutKeys(key, unpackAndClose);
    }

    static void cutKeys(byte[] key, Consumer<byte[]> use) {
        for (int length : new int[] {0, 1, key.length / 2, key.length - 1}) {
            if (length >= 0 && length < key.length) {
                var _ = assertThrows(
                        ComponentException.class,
                        () -> use.accept(Arrays.copyOf(key, length)),
                        "a key cut from " + key.length + " to " + length + " bytes");
            }
        }
    }
}
