package io.jshmem.it.matrix;

import static io.jshmem.it.matrix.Element.LONGS;
import static io.jshmem.it.matrix.Values.overlaid;
import static io.jshmem.it.matrix.Values.part;
import static io.jshmem.it.matrix.Values.repeated;
import static io.jshmem.it.matrix.Witness.assertEachThrows;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.Access;
import io.jshmem.Cmp;
import io.jshmem.CollectiveMismatchException;
import io.jshmem.Op;
import io.jshmem.ReadOnlyWindowException;
import io.jshmem.RemoteLongs;
import io.jshmem.Shmem;
import io.jshmem.Signal;
import io.jshmem.Stride;
import io.jshmem.SymmetricLongs;
import io.jshmem.Window;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Memory that the program owns, opened to its peers. */
public final class WindowCases {
    private WindowCases() {}

    static void transfersCrossTheBordersOfParts(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        for (Element element : Element.values()) {
            long[] own = element.pattern(ring.me(), 0, 30);
            long[] theirs = element.pattern(ring.next(), 0, 30);
            Scattered memory = new Scattered(element, own, 1 + ring.me() % 3, 0, 6 - ring.me() % 3, 1, 13, 9);
            Window window = memory.expose(shmem, Access.READ_WRITE);
            TypedArray view = viewOf(window, element);
            TypedArray.Remote next = view.on(ring.next());
            view.assertHolds(own, "the local view");
            assertEquals(element.box(own[21]), view.call("get", 21L));
            assertEquals(element.box(theirs[7]), next.call("get", 7L));
            Object fetched = element.javaArray(new long[28]);
            next.call("get", 1L, fetched);
            assertArrayEquals(part(theirs, 1, 28), element.read(fetched), element.name());
            shmem.barrierAll();

            next.call("put", 0L, element.javaArray(part(own, 0, 10)));
            next.call("putNbi", 19L, view.slice(10, 5).handle());
            next.call("put", 29L, element.box(-1));
            view.call("set", 27L, element.box(-2));
            shmem.barrierAll();
            long[] previous = element.pattern(ring.previous(), 0, 30);
            long[] expected = overlaid(overlaid(own, 0, part(previous, 0, 10)), 19, part(previous, 10, 5));
            window.free();
            memory.assertHolds(overlaid(expected, 27, -2, own[28], -1));
        }
    }

    static void stridesAndLargeCopiesCrossBordersToo(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        int length = 150_000;
        Scattered memory = new Scattered(LONGS, new long[length], 4, 70_001, length - 70_005);
        Window window = memory.expose(shmem, Access.READ_WRITE);
        RemoteLongs next = window.longs().on(ring.next());
        long[] sent = LONGS.pattern(ring.me(), 1, length);
        next.put(0, sent);
        shmem.quiet();
        next.putStrided(0, new long[] {1, 2, 3, 4}, new Stride(3, 2, 2, 2));
        shmem.barrierAll();
        memory.assertHolds(overlaid(overlaid(LONGS.pattern(ring.previous(), 1, length), 0, 1, 2), 3, 3, 4));

        long[] strided = new long[3];
        next.getStrided(1, strided, Stride.elements(1, 35_002, 3));
        assertArrayEquals(new long[] {2, sent[35_003], sent[70_005]}, strided);
        MemorySegment fetched = Arena.ofAuto().allocate(JAVA_LONG, length - 5);
        next.getNbi(5, fetched);
        shmem.quiet();
        assertArrayEquals(part(sent, 5, length - 5), fetched.toArray(JAVA_LONG));
        window.free();
    }

    static void pesBringUnevenAmountsOrNothing(Shmem shmem) {
        int[] lengths = {0, 3, 0, 5};
        int me = shmem.myPe();
        long[] own = LONGS.pattern(me, 0, lengths[me % 4]);
        Scattered memory = me % 4 == 0 ? new Scattered(LONGS, own) : new Scattered(LONGS, own, own.length);
        Window window = memory.expose(shmem, Access.READ_WRITE);
        assertEquals(own.length, window.longs().length());
        for (int pe = 0; pe < shmem.nPes(); pe++) {
            int length = lengths[pe % 4];
            RemoteLongs peer = window.longs().on(pe);
            assertEquals(length, peer.length());
            assertEquals(8L * length, window.bytes().on(pe).length());
            long[] fetched = new long[length];
            peer.get(0, fetched);
            assertArrayEquals(LONGS.pattern(pe, 0, length), fetched);
            peer.put(length, new long[0]);
            assertEachThrows(
                    IndexOutOfBoundsException.class,
                    () -> peer.get(length),
                    () -> peer.put(length, 1),
                    () -> peer.add(length, 1),
                    () -> peer.put(0, new long[length + 1]));
        }
        window.free();
        memory.assertHolds(own);
    }

    static void atomicsFromAllPesAndTheOwnerAddUp(Shmem shmem) {
        int owner = shmem.nPes() - 1;
        for (Element element : Element.WITH_ATOMICS) {
            Scattered memory = new Scattered(element, new long[5], 2, 3);
            Window window = memory.expose(shmem, Access.READ_WRITE);
            TypedArray.Remote target = viewOf(window, element).on(owner);
            for (int i = 0; i < 4; i++) {
                target.call("add", 1L, element.box(1));
                target.call("fetchAdd", 2L, element.box(-1));
            }
            target.call("accumulate", Op.SUM, 1L, element.javaArray(1, 1, 1));
            boolean won = Element.unbox(target.call("compareSwap", 4L, element.box(0), element.box(9))) == 0;
            assertEquals(1, shmem.world().allReduce(Op.SUM, won ? 1L : 0L));
            window.free();
            long pes = shmem.nPes();
            memory.assertHolds(shmem.myPe() == owner ? new long[] {0, 5 * pes, -3 * pes, pes, 9} : new long[5]);
        }
    }

    static void waitsAndSignalsWorkOnAWindow(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        Window window = new Scattered(LONGS, new long[6], 1, 3, 2).expose(shmem, Access.READ_WRITE);
        SymmetricLongs view = window.longs();
        SymmetricLongs heap = shmem.allocateLongs(3);
        view.on(ring.next()).putSignal(0, new long[] {1, 2}, Signal.set(heap, 0, 1));
        heap.on(ring.next()).putSignal(1, new long[] {3, 4}, Signal.add(view, 5, 7));
        heap.waitUntil(0, Cmp.EQ, 1);
        assertArrayEquals(new long[] {1, 2}, view.slice(0, 2).toArray());
        assertEquals(7, view.waitUntil(5, Cmp.NE, 0));
        assertArrayEquals(new long[] {1, 3, 4}, heap.toArray());

        view.on(ring.next()).put(3, 8);
        view.on(ring.next()).atomicSet(4, 9);
        view.waitUntilAll(Cmp.EQ, new long[] {1, 2, 0, 8, 9, 7});
        assertEquals(2, view.testAny(Cmp.LT, 1));
        heap.free();
        window.free();
    }

    static void windowsServeAsCollectiveBuffers(Shmem shmem) {
        int length = 40 * shmem.nPes() + 300;
        Window first = new Scattered(LONGS, new long[length + 3], 4, 9, length - 10).expose(shmem, Access.READ_WRITE);
        Window second = new Scattered(LONGS, new long[length + 3], 2, length + 1).expose(shmem, Access.READ_WRITE);
        TypedArray heap = LONGS.allocate(shmem, length + 3L);
        TypedArray[][] pairs = {
            {viewOf(first, LONGS), viewOf(second, LONGS)}, {heap, viewOf(first, LONGS)}, {viewOf(second, LONGS), heap}
        };
        for (TypedArray[] pair : pairs) {
            CollectiveBuffers buffers = new CollectiveBuffers(shmem.world(), LONGS, pair[0], pair[1]);
            CollectiveCases.broadcast(buffers, 2, 0);
            CollectiveCases.broadcast(buffers, length, shmem.nPes() - 1);
            CollectiveCases.collect(buffers, pe -> 20 * (pe % 3));
            CollectiveCases.allToAll(buffers, 40);
            ReductionCases.reduce(buffers, "allReduce", Op.SUM, 2, false);
            ReductionCases.reduce(buffers, "allReduce", Op.SUM, length, true);
            ReductionCases.reduce(buffers, "exclusiveScan", Op.XOR, length, false);
        }
        heap.free();
        second.free();
        first.free();
    }

    static void aReadOnlyMappedFile(Shmem shmem) throws IOException {
        Ring ring = Ring.of(shmem);
        Path file = Files.createTempFile("window", ".bin");
        try (Arena arena = Arena.ofShared()) {
            long[] own = LONGS.pattern(ring.me(), 0, 3000);
            Files.write(file, MemorySegment.ofArray(own).toArray(JAVA_BYTE));
            MemorySegment mapping;
            try (FileChannel channel = FileChannel.open(file)) {
                mapping = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
            }
            assertThrows(IllegalArgumentException.class, () -> shmem.expose(Access.READ_WRITE, mapping));
            Window window = shmem.expose(Access.READ_ONLY, mapping);
            RemoteLongs next = window.longs().on(ring.next());
            long[] theirs = LONGS.pattern(ring.next(), 0, 3000);
            long[] fetched = new long[3000];
            next.get(0, fetched);
            assertArrayEquals(theirs, fetched);
            assertEquals(theirs[2999], next.get(2999));
            assertEquals(theirs[5], next.atomicGet(5));
            assertEquals(own[7], window.longs().waitUntil(7, Cmp.EQ, own[7]));
            assertThrows(ReadOnlyWindowException.class, () -> next.put(0, 1));

            SymmetricLongs copy = shmem.allocateLongs(3000);
            shmem.world().broadcast(copy, window.longs(), 0);
            assertArrayEquals(LONGS.pattern(0, 0, 3000), copy.toArray());
            copy.free();
            window.free();
        } finally {
            Files.delete(file);
        }
    }

    static void readOnlyBindsEveryRemoteView(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        Scattered memory = new Scattered(LONGS, repeated(7, 4), 4);
        Window window = memory.expose(shmem, Access.READ_ONLY);
        Witness witness = Witness.allocate(shmem, 2);
        for (int pe : new int[] {ring.me(), ring.next()}) {
            RemoteLongs view = window.longs().on(pe);
            assertEachThrows(
                    ReadOnlyWindowException.class,
                    () -> view.put(0, 1),
                    () -> view.put(0, new long[2]),
                    () -> view.putNbi(0, witness.array()),
                    () -> view.putStrided(0, new long[2], Stride.elements(2, 1, 2)),
                    () -> view.putSignal(0, new long[1], Signal.add(witness.array(), 0, 1)),
                    () -> witness.array().on(pe).putSignal(0, new long[1], Signal.set(window.longs(), 0, 1)),
                    () -> view.atomicSet(0, 1),
                    () -> view.add(0, 1),
                    () -> view.fetchXorNbi(0, 1),
                    () -> view.compareSwap(0, 7, 1),
                    () -> view.accumulate(Op.MIN, 0, new long[2]),
                    () -> view.compareSwap(0, repeated(7, 2), new long[2], new long[2]),
                    () -> window.bytes().slice(1, 2).on(pe).put(0, (byte) 1),
                    () -> window.doubles().on(pe).add(0, 1));
            view.mapped().ifPresent(mapped -> assertTrue(mapped.isReadOnly()));
            assertEquals(7, view.get(3));
        }
        witness.assertUnchangedAndFree();
        window.free();
        memory.assertHolds(repeated(7, 4));
    }

    static void anArenaCannotBeClosedUntilFree(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        try (Arena first = Arena.ofShared();
                Arena second = Arena.ofShared()) {
            Window window = shmem.expose(
                    Access.READ_WRITE, first.allocateFrom(JAVA_LONG, 1), second.allocateFrom(JAVA_LONG, 2 + ring.me()));
            assertEachThrows(IllegalStateException.class, first::close, second::close);
            assertEquals(2 + ring.next(), window.longs().on(ring.next()).get(1));
            window.free();
        }
    }

    static void aDirectBufferThatOnlyTheWindowHoldsStaysAlive(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        Window window = shmem.expose(Access.READ_WRITE, MemorySegment.ofBuffer(ByteBuffer.allocateDirect(1 << 18)));
        if (ring.me() == 0) {
            System.gc();
        }
        shmem.barrierAll();
        window.bytes().on(ring.next()).put((1 << 18) - 1, (byte) (ring.me() + 1));
        shmem.barrierAll();
        assertEquals(
                ring.previous() + 1, window.bytes().segment().asByteBuffer().get((1 << 18) - 1));
        window.free();
    }

    static void heapConfinedAndClosedSegmentsAreRefused(Shmem shmem) {
        try (Arena confined = Arena.ofConfined();
                Arena shared = Arena.ofShared()) {
            MemorySegment good = shared.allocate(8);
            MemorySegment heap = MemorySegment.ofArray(new long[1]);
            assertEachThrows(
                    IllegalArgumentException.class,
                    () -> shmem.expose(Access.READ_WRITE, heap),
                    () -> shmem.expose(Access.READ_ONLY, good, confined.allocate(8)));
            MemorySegment dead;
            try (Arena closed = Arena.ofShared()) {
                dead = closed.allocate(8);
            }
            assertRefused(() -> shmem.expose(Access.READ_WRITE, good, dead));
            if (shmem.myPe() == 0) {
                assertThrows(IllegalArgumentException.class, () -> shmem.expose(Access.READ_WRITE, good, heap));
            } else {
                assertThrows(CollectiveMismatchException.class, () -> shmem.expose(Access.READ_WRITE, good));
            }
            // Closing the arenas shows that a refused call holds none of them.
        }
    }

    static void typedViewsNeedAlignedWholeParts(Shmem shmem) {
        MemorySegment block = Arena.ofAuto().allocate(64, 8);
        Window shifted = shmem.expose(Access.READ_WRITE, block.asSlice(4, 16));
        Window ragged = shmem.expose(Access.READ_WRITE, block.asSlice(32, 12), block.asSlice(48, 4));
        assertRefused(shifted::longs);
        assertRefused(ragged::doubles);
        assertRefused(() -> ragged.bytes().segment());
        assertEquals(4, shifted.ints().length());
        assertEquals(4, ragged.floats().on(0).length());
        assertEquals(block.address() + 4, shifted.bytes().segment().address());
        shifted.free();
        ragged.free();
    }

    /** A key kept from an earlier window would reach the wrong memory. */
    static void windowsComeAndGoOverTheSameAndOtherMemory(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        MemorySegment block = Arena.ofAuto().allocate(JAVA_LONG, 12);
        Window lasting = shmem.expose(Access.READ_ONLY, block);
        for (int round = 0; round < 12; round++) {
            Window window = shmem.expose(Access.READ_WRITE, block.asSlice(8L * round));
            window.longs().on(ring.next()).put(0, round + 1);
            window.free();
            assertEquals(round + 1, block.getAtIndex(JAVA_LONG, round));
            assertEquals(round + 1, lasting.longs().on(ring.previous()).get(round));
        }
        lasting.free();
    }

    private static TypedArray viewOf(Window window, Element element) {
        return new TypedArray(element, Calls.call(window, element.plural.toLowerCase(Locale.ROOT)));
    }

    /** The contract does not say with which of the two exceptions. */
    private static void assertRefused(Runnable call) {
        RuntimeException refusal = assertThrows(RuntimeException.class, call::run);
        assertTrue(
                refusal instanceof IllegalArgumentException || refusal instanceof IllegalStateException,
                refusal::toString);
    }
}
