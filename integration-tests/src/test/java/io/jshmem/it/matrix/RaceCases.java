package io.jshmem.it.matrix;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.Access;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.Window;
import io.jshmem.it.support.Background;
import io.jshmem.it.support.Compiled;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A thread that goes on using memory while it ends: that thread may throw, but the JVM lives.
 */
public final class RaceCases {
    private static final int LENGTH = 1 << 15;

    private RaceCases() {}

    static void aThreadRacesWithFreeAndResize(Shmem shmem) throws Exception {
        warmUp(shmem);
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
    static void aThreadRacesWithTheEndOfAWindowAndItsMemory(Shmem shmem) throws Exception {
        warmUp(shmem);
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

    /** Runs the racers' loop on a short array until C2 has compiled it. */
    private static void warmUp(Shmem shmem) throws Exception {
        SymmetricLongs array = shmem.allocateLongs(8);
        List<Runnable> uses = uses(array, Ring.of(shmem).next());
        AtomicBoolean ended = new AtomicBoolean();
        AtomicInteger turn = new AtomicInteger();
        // Mostly the local uses, since a network would take minutes to make the loop hot.
        Runnable use = () -> {
            int now = turn.getAndIncrement() % 500;
            uses.get(now < uses.size() ? now : uses.size() - 1 - now % 2).run();
        };
        Background warming = Background.platform(() -> repeat(use, new CountDownLatch(1), ended));
        try {
            Compiled.await(RaceCases.class.getName() + ".repeat");
        } finally {
            ended.set(true);
        }
        warming.join();
        array.free();
    }

    /** {@code round} picks what the thread does. */
    static void race(SymmetricLongs array, int pe, int round, Runnable end) throws InterruptedException {
        List<Runnable> uses = uses(array, pe);
        CountDownLatch running = new CountDownLatch(1);
        AtomicBoolean ended = new AtomicBoolean();
        Background racer = Background.platform(() -> repeat(uses.get(round % uses.size()), running, ended));
        try {
            assertTrue(running.await(60, TimeUnit.SECONDS), "the thread did not get going");
            end.run();
        } finally {
            ended.set(true);
        }
        racer.join();
    }

    private static List<Runnable> uses(SymmetricLongs array, int pe) {
        long[] buffer = new long[(int) array.length()];
        var view = array.on(pe);
        MemorySegment segment = view.mapped().orElseGet(array::segment);
        return List.of(
                () -> view.put(0, buffer),
                () -> view.get(0, buffer),
                () -> view.fetchAdd(buffer.length - 1, 1),
                () -> array.fill(1),
                () -> segment.fill((byte) 1));
    }

    private static void repeat(Runnable use, CountDownLatch running, AtomicBoolean ended) {
        while (!ended.get()) {
            try {
                use.run();
                running.countDown();
            } catch (IllegalStateException refused) {
                return;
            }
        }
    }
}
