package io.jshmem.it.matrix;

import static io.jshmem.it.matrix.Values.overlaid;
import static io.jshmem.it.matrix.Values.part;
import static io.jshmem.it.matrix.Values.repeated;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.jshmem.Shmem;
import io.jshmem.SymmetricDoubles;
import io.jshmem.SymmetricFloats;
import io.jshmem.SymmetricLongs;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A PE's own copy of an array, slices and views. */
public final class ArrayCases {
    private ArrayCases() {}

    static void everyPeHasItsOwnNumberAndATransportToEachPeer(Shmem shmem) {
        SymmetricLongs claims = shmem.allocateLongs(shmem.nPes());
        for (int pe = 0; pe < shmem.nPes(); pe++) {
            claims.on(pe).add(shmem.myPe(), 1);
            assertFalse(shmem.transportTo(pe).isBlank());
        }
        shmem.barrierAll();
        assertArrayEquals(repeated(1, shmem.nPes()), claims.toArray());
        claims.free();
    }

    static void localAccess(Shmem shmem) {
        for (Element element : Element.values()) {
            long[] values = element.pattern(shmem.myPe(), 1, 5);
            TypedArray array = element.allocate(shmem, 9);
            assertEquals(9, array.length());
            array.assertHolds(new long[9], "new");

            array.fill(-7);
            array.call("set", 8L, element.box(values[0]));
            assertEquals(element.box(values[0]), array.call("get", 8L));
            array.call("copyFrom", 2L, element.javaArray(values));
            long[] expected = overlaid(overlaid(repeated(-7, 9), 8, values[0]), 2, values);
            array.assertHolds(expected, "fill, set and copyFrom");

            Object copy = element.javaArray(0, 0, 0);
            array.call("copyTo", 6L, copy);
            assertArrayEquals(part(expected, 6, 3), element.read(copy), element + " copyTo");
            array.free();
        }
    }

    static void aSegmentIsTheArraysOwnMemory(Shmem shmem) {
        for (Element element : Element.values()) {
            long[] values = element.pattern(shmem.myPe(), 2, 7);
            TypedArray array = element.allocate(shmem, values);
            assertArrayEquals(values, element.read(array.call("segment")), element.name());
            ((MemorySegment) array.slice(2, 3).call("segment")).fill((byte) 0);
            array.assertHolds(overlaid(values, 2, 0, 0, 0), "after clearing a slice's segment");
            array.free();
        }
    }

    static void slicesOfSlicesShareMemoryHereAndOnPeers(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        for (Element element : Element.values()) {
            TypedArray array = element.allocate(shmem, 12);
            TypedArray inner = array.slice(3, 7).slice(2, 4);
            assertEquals(4, inner.length());
            assertEquals(4L, inner.on(ring.next()).call("length"));
            inner.fill(100 + ring.me() % 20);
            shmem.barrierAll();

            assertEquals(
                    element.box(100 + ring.next() % 20), inner.on(ring.next()).call("get", 0L));
            inner.on(ring.next()).call("put", 3L, element.box(-5));
            shmem.barrierAll();
            long own = 100L + ring.me() % 20;
            array.assertHolds(overlaid(new long[12], 5, own, own, own, -5), "through a slice");
            array.free();
        }
    }

    static void emptyArraysAndSlicesAreLegal(Shmem shmem) {
        int next = Ring.of(shmem).next();
        for (Element element : Element.values()) {
            TypedArray nothing = element.allocate(shmem, 0);
            TypedArray some = element.allocate(shmem, 3);
            for (TypedArray empty : new TypedArray[] {nothing, nothing.slice(0, 0), some.slice(3, 0)}) {
                empty.fill(1);
                empty.write();
                empty.on(next).call("put", 0L, element.javaArray());
                empty.assertHolds(new long[0], "empty");
                assertEquals(0L, empty.on(next).call("length"));
                assertEquals(0, ((MemorySegment) empty.call("segment")).byteSize());
            }
            nothing.free();
            some.assertHolds(new long[3], "beside an empty slice");
            some.free();
        }
    }

    static void floatingPointValuesKeepEveryBit(Shmem shmem) {
        int next = Ring.of(shmem).next();
        long[] doubleBits = {0x8000_0000_0000_0000L, 0x7ff8_0000_0000_1234L, 1, 0x3fb9_9999_9999_999aL};
        int[] floatBits = {0x8000_0000, 0x7fc0_1234, 1, 0x3dcc_cccd};
        SymmetricDoubles doubles = shmem.allocateDoubles(4);
        SymmetricFloats floats = shmem.allocateFloats(4);
        for (int i = 0; i < 4; i++) {
            doubles.on(next).put(i, Double.longBitsToDouble(doubleBits[i]));
            floats.on(next).atomicSet(i, Float.intBitsToFloat(floatBits[i]));
        }
        shmem.barrierAll();
        for (int i = 0; i < 4; i++) {
            assertEquals(
                    doubleBits[i], Double.doubleToRawLongBits(doubles.on(next).atomicGet(i)));
            assertEquals(floatBits[i], Float.floatToRawIntBits(floats.on(next).get(i)));
        }
        doubles.free();
        floats.free();
    }

    static void storesIntoAMappedViewReachThePeer(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        SymmetricLongs array = shmem.allocateLongs(6);
        var view = array.slice(2, 3).on(ring.next());
        view.mapped()
                .ifPresentOrElse(
                        memory -> {
                            assertEquals(3L * Long.BYTES, memory.byteSize());
                            memory.setAtIndex(ValueLayout.JAVA_LONG, 1, ring.me() + 1);
                        },
                        () -> view.put(1, ring.me() + 1));
        shmem.barrierAll();
        assertArrayEquals(new long[] {0, 0, 0, ring.previous() + 1, 0, 0}, array.toArray());
        array.free();
    }
}
