package io.jshmem.it.matrix;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;

/** An array at which refused calls are aimed, and which then shows that they changed nothing. */
record Witness(Shmem shmem, SymmetricLongs array) {
    static Witness allocate(Shmem shmem, int length) {
        SymmetricLongs array = shmem.allocateLongs(length);
        array.copyFrom(0, Element.LONGS.pattern(shmem.myPe(), 0, length));
        shmem.barrierAll();
        return new Witness(shmem, array);
    }

    /** Also shows that the job goes on. */
    void assertUnchangedAndFree() {
        shmem.barrierAll();
        assertArrayEquals(Element.LONGS.pattern(shmem.myPe(), 0, (int) array.length()), array.toArray());
        assertEquals(shmem.nPes(), shmem.world().allReduce(Op.SUM, 1L));
        array.free();
    }

    static void assertEachThrows(Class<? extends Throwable> expected, Runnable... calls) {
        for (int i = 0; i < calls.length; i++) {
            assertThrows(expected, calls[i]::run, "call " + (i + 1) + " of " + calls.length);
        }
    }
}
