package io.jshmem.it.join;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jshmem.Access;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** What holds in place of the two things that plain Java cannot do: revoke a segment, and keep an arena open. */
public final class LaptopCases {
    /** Large enough for its place to be given out again at once. */
    private static final int LENGTH = 1 << 20;

    private LaptopCases() {}

    /** Only one PE keeps a segment, and that of its neighbour where it can. */
    static void aSegmentOfAFreedArrayNeverReachesAnotherAndItsMemoryGoesBack(Shmem shmem) {
        List<MemorySegment> stale = new ArrayList<>();
        for (int round = 0; round < 30; round++) {
            SymmetricLongs array = shmem.allocateLongs(LENGTH);
            stale.stream()
                    .filter(old -> old.scope().isAlive())
                    .forEach(old -> old.asSlice(0, 64).fill((byte) 1));
            shmem.barrierAll();
            assertArrayEquals(new long[8], array.slice(0, 8).toArray());
            if (shmem.myPe() == 0) {
                stale.add(array.on(1).mapped().orElseGet(array::segment));
            }
            array.free();
        }
        shmem.barrierAll();
        assertFalse(
                shmem.myPe() == 0 && stale.stream().allMatch(old -> old.scope().isAlive()));
    }

    @SuppressWarnings("MustBeClosedChecker") // Closing it too early is the point.
    static void aWindowWhoseArenaWasClosedThrows(Shmem shmem) {
        Arena arena = Arena.ofShared();
        Window window = shmem.expose(Access.READ_WRITE, arena.allocate(64, 8));
        arena.close();
        shmem.barrierAll();
        assertThrows(IllegalStateException.class, () -> window.longs().get(0));
        assertThrows(
                RuntimeException.class,
                () -> window.longs().on((shmem.myPe() + 1) % shmem.nPes()).get(0));
        window.free();
    }
}
