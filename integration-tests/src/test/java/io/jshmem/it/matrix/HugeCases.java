package io.jshmem.it.matrix;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jshmem.Access;
import io.jshmem.Shmem;
import io.jshmem.SymmetricInts;
import io.jshmem.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Sizes and offsets that an {@code int} cannot hold. They take 3 GiB a PE, so a column must ask for them. */
public final class HugeCases {
    private static final long GIB = 1L << 30;

    private HugeCases() {}

    static void anArrayOfThreeGibibytes(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        SymmetricInts array = shmem.allocateInts(3 * GIB / Integer.BYTES);
        long border = 2 * GIB / Integer.BYTES;
        long last = array.length() - 1;
        array.on(ring.next()).put(border - 1, new int[] {1, 2, 3});
        array.on(ring.next()).put(border + 5, ring.me() + 1);
        assertEquals(0, array.on(ring.next()).fetchAdd(last, ring.me() + 1));
        shmem.barrierAll();
        int sender = ring.previous() + 1;
        assertArrayEquals(
                new int[] {1, 2, 3, 0, 0, 0, sender}, array.slice(border - 1, 7).toArray());
        assertEquals(sender, array.get(last));
        assertEquals(
                ring.me() + 1, array.slice(border, border / 2).on(ring.next()).atomicGet(last - border));
        assertArrayEquals(new int[8], array.slice(0, 8).toArray(), "where a wrapped offset would land");
        array.free();
    }

    /** PE 0 gets PE 1's whole window in one call, changes the marks, and puts it back in one call. */
    @MinPes(2)
    static void aWindowCopyOfMoreThanTwoGibibytes(Shmem shmem) {
        long size = 2 * GIB + (1 << 20) + 3;
        int me = shmem.myPe();
        try (Arena arena = Arena.ofShared()) {
            MemorySegment memory = arena.allocate(me < 2 ? size : 0);
            if (me == 1) {
                mark(memory, 1);
            }
            Window window = shmem.expose(Access.READ_WRITE, me == 1 ? memory : memory.asSlice(0, 0));
            if (me == 0) {
                window.bytes().on(1).get(0, memory);
                assertMarked(memory, 1);
                mark(memory, 2);
                window.bytes().on(1).put(0, memory);
            }
            window.free();
            if (me == 1) {
                assertMarked(memory, 2);
            }
        }
    }

    private static void mark(MemorySegment memory, int salt) {
        for (long at = memory.byteSize() - 1; at >= 0; at -= 4093) {
            memory.set(JAVA_BYTE, at, markAt(at, salt));
        }
    }

    private static void assertMarked(MemorySegment memory, int salt) {
        for (long at = memory.byteSize() - 1; at >= 0; at -= 4093) {
            assertEquals(markAt(at, salt), memory.get(JAVA_BYTE, at));
        }
    }

    private static byte markAt(long at, int salt) {
        return (byte) (at % 251 + salt);
    }
}
