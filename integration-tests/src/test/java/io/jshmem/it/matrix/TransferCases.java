package io.jshmem.it.matrix;

import static io.jshmem.it.matrix.Values.overlaid;
import static io.jshmem.it.matrix.Values.part;
import static io.jshmem.it.matrix.Values.repeated;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jshmem.Cmp;
import io.jshmem.Shmem;
import io.jshmem.Signal;
import io.jshmem.Stride;
import io.jshmem.SymmetricBytes;
import io.jshmem.SymmetricLongs;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Puts and gets: scalar, block, non-blocking, strided and with a signal. */
public final class TransferCases {
    private static final int LENGTH = 40;
    private static final List<Stride> STRIDES =
            List.of(Stride.elements(3, 2, 5), new Stride(4, 7, 3, 4), new Stride(2, 2, 2, 3), Stride.elements(2, 5, 0));

    private TransferCases() {}

    /** What a case does with one element type and one form of local buffer. */
    private interface Trial {
        /** Returns what this PE's copy must hold once all PEs are done. It starts as {@code pattern(me, 0)}. */
        long[] run(Element element, TypedArray.Remote next, Form.Buffers buffers, String what);
    }

    static void scalarsReachEveryPe(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        for (Element element : Element.values()) {
            TypedArray array = element.allocate(shmem, ring.size());
            long[] sent = element.pattern(ring.me(), 1, ring.size());
            for (int pe = 0; pe < ring.size(); pe++) {
                array.on(pe).call("put", (long) ring.me(), element.box(sent[pe]));
            }
            shmem.barrierAll();
            long[] received = new long[ring.size()];
            for (int pe = 0; pe < ring.size(); pe++) {
                received[pe] = element.pattern(pe, 1, ring.size())[ring.me()];
                assertEquals(element.box(sent[pe]), array.on(pe).call("get", (long) ring.me()));
            }
            array.assertHolds(received, "scalar puts");
            array.free();
        }
    }

    static void blockPuts(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        forEveryTypeAndForm(shmem, (element, next, buffers, _) -> {
            next.call("put", 1L, buffers.of(element.pattern(ring.me(), 1, 11)));
            next.call("putNbi", 27L, buffers.of(element.pattern(ring.me(), 2, 13)));
            next.call("put", (long) LENGTH, buffers.empty(0));
            next.call("putNbi", (long) LENGTH, buffers.empty(0));
            long[] expected = overlaid(initial(element, ring.me()), 1, element.pattern(ring.previous(), 1, 11));
            return overlaid(expected, 27, element.pattern(ring.previous(), 2, 13));
        });
    }

    static void blockGets(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        forEveryTypeAndForm(shmem, (element, next, buffers, what) -> {
            long[] theirs = initial(element, ring.next());
            Object now = buffers.empty(11);
            Object later = buffers.empty(13);
            next.call("getNbi", 27L, later);
            next.call("get", 1L, now);
            assertArrayEquals(part(theirs, 1, 11), element.read(now), what);
            next.call("get", (long) LENGTH, buffers.empty(0));
            next.call("getNbi", (long) LENGTH, buffers.empty(0));
            shmem.quiet();
            assertArrayEquals(part(theirs, 27, 13), element.read(later), what);
            return initial(element, ring.me());
        });
    }

    static void partsOfJavaArrays(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        for (Element element : Element.values()) {
            TypedArray array = element.allocate(shmem, 8);
            long[] sent = element.pattern(ring.me(), 1, 9);
            array.on(ring.next()).call("put", 3L, element.javaArray(sent), 5, 4);
            array.on(ring.next()).call("put", 8L, element.javaArray(sent), 9, 0);
            shmem.barrierAll();
            array.assertHolds(overlaid(new long[8], 3, part(element.pattern(ring.previous(), 1, 9), 5, 4)), "put");

            Object fetched = element.javaArray(repeated(1, 6));
            array.on(ring.next()).call("get", 4L, fetched, 2, 3);
            assertArrayEquals(overlaid(repeated(1, 6), 2, part(sent, 6, 3)), element.read(fetched), element.name());
            array.free();
        }
    }

    static void stridedPuts(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        forEveryTypeAndForm(shmem, (element, next, buffers, _) -> {
            long[] expected = initial(element, ring.me());
            int[] starts = {0, 14, 34, LENGTH};
            for (int i = 0; i < starts.length; i++) {
                next.call(
                        "putStrided", (long) starts[i], buffers.of(element.pattern(ring.me(), i, 24)), STRIDES.get(i));
                copy(STRIDES.get(i), element.pattern(ring.previous(), i, 24), 0, expected, starts[i]);
            }
            return expected;
        });
    }

    static void stridedGets(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        forEveryTypeAndForm(shmem, (element, next, buffers, what) -> {
            for (Stride stride : STRIDES) {
                long[] expected = repeated(1, 15);
                Object fetched = buffers.of(expected);
                next.call("getStrided", 16L, fetched, stride);
                copy(stride, initial(element, ring.next()), 16, expected, 0);
                assertArrayEquals(expected, element.read(fetched), what + " " + stride);
            }
            return initial(element, ring.me());
        });
    }

    /** Short blocks travel packed, so these fill several packs, and lie on both sides of the longest that is packed. */
    static void longStridedTransfers(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        int length = 120_000;
        SymmetricLongs array = shmem.allocateLongs(length);
        for (Stride out : List.of(
                Stride.elements(3, 2, 33_001),
                Stride.elements(1, 3, 33_001),
                new Stride(9, 7, 7, 5_001),
                new Stride(121, 125, 120, 300),
                new Stride(125, 122, 121, 300))) {
            array.fill(-1);
            shmem.barrierAll();
            array.on(ring.next()).putStrided(5, Element.LONGS.pattern(ring.me(), 1, length), out);
            shmem.barrierAll();
            long[] expected = repeated(-1, length);
            copy(out, Element.LONGS.pattern(ring.previous(), 1, length), 0, expected, 5);
            assertArrayEquals(expected, array.toArray(), "put " + out);

            long[] fetched = repeated(-2, length);
            long source = out.sourceStride();
            array.on(ring.next())
                    .getStrided(5, fetched, new Stride(source, out.destStride(), out.blockLength(), out.blocks()));
            expected = repeated(-2, length);
            Stride same = new Stride(source, source, out.blockLength(), out.blocks());
            copy(same, Element.LONGS.pattern(ring.me(), 1, length), 0, expected, 0);
            assertArrayEquals(expected, fetched, "get " + out);
            shmem.barrierAll();
        }
        array.free();
    }

    static void aSignalVouchesForItsPayload(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        SymmetricLongs signals = shmem.allocateLongs(3);
        long round = 0;
        for (Element element : Element.values()) {
            TypedArray inbox = element.allocate(shmem, 20);
            TypedArray scratch = element.allocate(shmem, 20);
            for (Form form : Form.values()) {
                try (Form.Buffers buffers = form.buffers(scratch)) {
                    int salt = (int) ++round;
                    long[] sent = element.pattern(ring.me(), salt, 20);
                    long[] expected = element.pattern(ring.previous(), salt, 20);
                    TypedArray.Remote next = inbox.on(ring.next());
                    next.call("putSignal", 0L, buffers.of(part(sent, 0, 9)), Signal.set(signals, 1, -round));
                    next.call("putSignalNbi", 9L, buffers.of(part(sent, 9, 11)), Signal.add(signals.slice(2, 1), 0, 3));
                    signals.waitUntil(1, Cmp.EQ, -round);
                    inbox.slice(0, 9).assertHolds(part(expected, 0, 9), "putSignal from " + form);
                    signals.waitUntil(2, Cmp.EQ, 3 * round);
                    inbox.assertHolds(expected, "putSignalNbi from " + form);
                    shmem.barrierAll();
                }
            }
            inbox.free();
            scratch.free();
        }
        assertEquals(0, signals.get(0));
        signals.free();
    }

    static void emptyPutsFromAllPesAddUpTheirSignals(Shmem shmem) {
        SymmetricLongs array = shmem.allocateLongs(2);
        for (int pe = 0; pe < shmem.nPes(); pe++) {
            array.on(pe).putSignal(2, new long[0], Signal.add(array, 0, shmem.myPe() + 1));
            array.on(pe).putSignalNbi(1, new long[0], Signal.add(array, 0, shmem.myPe() + 1));
        }
        array.waitUntil(0, Cmp.EQ, 2 * Values.triangle(shmem.nPes()));
        assertEquals(0, array.get(1));
        array.free();
    }

    static void aLargePayloadPrecedesItsSignal(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        int length = 50_001;
        SymmetricLongs inbox = shmem.allocateLongs(length + 1L);
        for (int round = 1; round <= 3; round++) {
            inbox.on(ring.next()).putSignal(1, repeated(round, length), Signal.set(inbox, 0, round));
            inbox.waitUntil(0, Cmp.EQ, round);
            assertEquals(round, inbox.get(length), "the last element");
            assertArrayEquals(repeated(round, length + 1), inbox.toArray());
            shmem.barrierAll();
        }
        inbox.free();
    }

    /** The sizes lie on both sides of the limits at which transports change their protocol. */
    static void theSourceIsFreeAsSoonAsAPutOfAnySizeReturns(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        int[] sizes = {1, 7, 9, 63, 257, 4095, 8127, 8129, 16_385, 65_537, 262_145, 1_048_579};
        SymmetricBytes array = shmem.allocateBytes(Arrays.stream(sizes).sum() + 1L);
        long at = 1;
        for (int size : sizes) {
            byte[] source = noise(ring.me(), size);
            array.on(ring.next()).put(at, source);
            Arrays.fill(source, (byte) 0);
            at += size;
        }
        shmem.barrierAll();
        at = 1;
        for (int size : sizes) {
            assertArrayEquals(
                    noise(ring.previous(), size), array.slice(at, size).toArray(), "put of " + size);
            byte[] fetched = new byte[size];
            array.on(ring.next()).get(at, fetched);
            assertArrayEquals(noise(ring.me(), size), fetched, "get of " + size);
            at += size;
        }
        array.free();
    }

    static void aSymmetricSourceIsFreeAsSoonAsAPutReturns(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        SymmetricLongs source = shmem.allocateLongs(40_000);
        SymmetricLongs target = shmem.allocateLongs(source.length());
        source.fill(ring.me() + 1);
        target.on(ring.next()).put(0, source);
        source.fill(-1);
        shmem.barrierAll();
        assertArrayEquals(repeated(ring.previous() + 1, 40_000), target.toArray());
        source.free();
        target.free();
    }

    static void manyNonBlockingTransfersFinishAtOneQuiet(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        int count = 300;
        SymmetricLongs array = shmem.allocateLongs(count);
        for (int i = 0; i < count; i++) {
            array.on(ring.next()).putNbi(i, new long[] {1000L * ring.me() + i});
        }
        shmem.quiet();
        long[] fetched = new long[count];
        for (int i = 0; i < count; i++) {
            array.on(ring.next()).getNbi(i, MemorySegment.ofArray(fetched).asSlice(8L * i, 8));
        }
        shmem.quiet();
        for (int i = 0; i < count; i++) {
            assertEquals(1000L * ring.me() + i, fetched[i]);
        }
        array.free();
    }

    private static void forEveryTypeAndForm(Shmem shmem, Trial trial) {
        Ring ring = Ring.of(shmem);
        for (Element element : Element.values()) {
            TypedArray array = element.allocate(shmem, LENGTH);
            TypedArray scratch = element.allocate(shmem, 100);
            for (Form form : Form.values()) {
                array.write(initial(element, ring.me()));
                shmem.barrierAll();
                try (Form.Buffers buffers = form.buffers(scratch)) {
                    long[] expected = trial.run(element, array.on(ring.next()), buffers, element + " " + form);
                    shmem.barrierAll();
                    array.assertHolds(expected, form);
                }
            }
            array.free();
            scratch.free();
        }
    }

    private static long[] initial(Element element, int pe) {
        return element.pattern(pe, -1, LENGTH);
    }

    private static void copy(Stride stride, long[] source, int from, long[] dest, int to) {
        for (int block = 0; block < stride.blocks(); block++) {
            System.arraycopy(
                    source,
                    (int) (from + block * stride.sourceStride()),
                    dest,
                    (int) (to + block * stride.destStride()),
                    (int) stride.blockLength());
        }
    }

    private static byte[] noise(int pe, int size) {
        byte[] bytes = new byte[size];
        new SplittableRandom(31L * size + pe).nextBytes(bytes);
        return bytes;
    }
}
