package io.jshmem.it.matrix;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.HeapExhaustedException;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricBytes;
import java.util.ArrayList;
import java.util.List;

/** For a column that sets {@code memheap.max-size} to {@link #MAX_SIZE}. */
public final class CappedHeapCases {
    public static final String MAX_SIZE = "48M";

    private static final int MIB = 1 << 20;

    private CappedHeapCases() {}

    static void theHeapFillsUpToItsCapAndRecovers(Shmem shmem) {
        List<SymmetricBytes> arrays = new ArrayList<>();
        String message = assertThrows(HeapExhaustedException.class, () -> {
                    for (int i = 0; i < 25; i++) {
                        arrays.add(shmem.allocateBytes(2 * MIB));
                        arrays.getLast().set(2 * MIB - 1, (byte) i);
                    }
                })
                .getMessage();
        assertTrue(message.matches("(?s).*\\b2(\\.0)? MiB.*\\b48(\\.0)? MiB.*memheap\\.max-size.*"), message);
        assertTrue(arrays.size() >= 16, "only " + arrays.size() + " arrays of 2 MiB fitted");
        assertEquals(arrays.size(), shmem.world().allReduce(Op.MAX, (long) arrays.size()));

        arrays.removeLast().free();
        SymmetricBytes again = shmem.allocateBytes(2 * MIB);
        assertEquals(0, again.get(2 * MIB - 1));
        again.free();
        for (int i = 0; i < arrays.size(); i++) {
            assertEquals(i, arrays.get(i).on(Ring.of(shmem).next()).get(2 * MIB - 1));
        }
        arrays.forEach(SymmetricBytes::free);
    }
}
