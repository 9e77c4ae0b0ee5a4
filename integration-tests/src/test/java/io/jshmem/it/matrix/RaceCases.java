package io.jshmem.it.matrix;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.Access;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.Window;
import io.jshmem.it.support.Background;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A thread that goes on using memory while it ends: that thread may throw, but the JVM lives.
 */
public final class RaceCases {
    private static final int LENGTH = 1 << 15;

    private RaceCases() {}

    static void aThreadRacesWithFreeAndResize(Shmem shmem) throws InterruptedException {
        for (int round = 0; round < 30; round++) {
            SymmetricLongs array = shmem.allocateLongs(LENGTH);
            race(
                    array,
                    Ring.of(shmem).next(),
                    round,
                    round % 2 == 0 ? array::free : () -> array.resize(1).free());
        }
        assertEquals(shmem.nPes(), shmem.world().allReduce(Op.SUM, 1L));
    }

    @SuppressWarnings("MustBeClosedChecker") // the arena is closed while the thread still runs
    static void aThreadRacesWithTheEndOfAWindowAndItsMemory(Shmem shmem) throws InterruptedException {
        for (int round = 0; round < 15; round++) {
            Arena arena = Arena.ofShared();
            Window window = shmem.expose(Access.READ_WRITE, arena.allocate(8L * LENGTH, 8));
            race(window.longs(), Ring.of(shmem).next(), round, () -> {
                window.free();
                arena.close();
            });
        }
        assertEquals(shmem.nPes(), shmem.world().allReduce(Op.SUM, 1L));
    }

    /** {@code round} picks what the thread does. */
    static void race(SymmetricLongs array, int pe, int round, Runnable end) throws InterruptedException {
        long[] buffer = new long[(int) array.length()];
        var view = array.on(pe);
        MemorySegment segment = view.mapped().orElseGet(array::segment);
        Runnable[] uses = {
            () -> view.put(0, buffer),
            () -> view.get(0, buffer),
            () -> view.fetchAdd(buffer.length - 1, 1),
            () -> array.fill(1),
            () -> segment.fill((byte) 1)
        };
        CountDownLatch running = new CountDownLatch(1);
        AtomicBoolean ended = new AtomicBoolean();
        Background racer = Background.platform(() -> {
            while (!ended.get()) {
                try {
                    uses[round % uses.length].run();
                    running.countDown();
                } catch (IllegalStateException refused) {
                    return;
                }
            }
        });
        try {
            assertTrue(running.await(60, TimeUnit.SECONDS), "the thread did not get going");
            end.run();
        } finally {
            ended.set(true);
        }
        racer.join();
    }
}
