package io.jshmem.tck;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Transport;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The checks on what a transport does when an operation ends: whom it wakes, and whether it tells a failure. */
final class Completions {
    private static final Duration WAKE_WITHIN = Duration.ofSeconds(3);

    /** Nothing is promised for a dead key, so a wait that does not end is no fault. */
    private static final Duration GIVE_UP_AFTER = Duration.ofSeconds(1);

    private static final long SIZE = 1 << 20;

    private Completions() {}

    /** PE 0 acts alone, and nobody calls progress. On a card only the sender's thread sees anything. */
    static void wakes(KitPe<Transport> pe, Route route) {
        pe.idleBarrier();
        Gathering gathering = pe.gathering();
        if (pe.number() == 0 && route.key().mapped().isEmpty() && gathering.componentHasThread()) {
            long before = gathering.wakes();
            long start = System.nanoTime();
            while (gathering.wakes() == before) {
                assertTrue(
                        System.nanoTime() - start < WAKE_WITHIN.toNanos(),
                        "its thread served puts and atomics, and never called Waiter.wake");
                route.channel().putNbi(route.key(), 0, route.target().expected(0, SIZE));
                route.channel().atomicNbi(route.key(), SIZE, AtomicOp.ADD, Long.BYTES, 0, 0, _ -> {});
                LockSupport.parkNanos(WAKE_WITHIN.toNanos() / 100);
            }
            route.complete();
        }
        pe.idleBarrier();
    }

    /**
     * The one failure that the kit can cause in any network: the target closes the registration, and keeps the memory.
     * Libraries may drop the connection for that, so the job is not used again.
     */
    static void failures(KitPe<Transport> pe) {
        List<Exposed> all = Exposed.onAll(pe, RegionShape.WINDOW, pe.module()::register);
        Route route = Route.open(pe, all.get(pe.next()));
        Exposed target = route.target();
        MemorySegment fetched = MemorySegment.ofArray(new byte[(int) SIZE]);
        route.get(0, fetched.asSlice(0, 1));
        pe.barrier();
        pe.gathering().spoil();
        all.get(pe.number()).registration().close();
        pe.idleBarrier();
        // The first failure may end the connection, so PEs differ in which they try first.
        for (int turn = pe.number(); turn < pe.number() + 2; turn++) {
            if (turn % 2 == 0) {
                MemorySegment present = MemorySegment.ofArray(new byte[(int) SIZE]);
                target.region().read(0, present);
                if (succeeds(pe, route, () -> route.get(0, fetched))) {
                    target.assertSame(present, fetched, "a get that failed without saying so");
                }
            } else {
                MemorySegment data = new Noise(17).next(SIZE);
                target.model().write(0, data);
                if (succeeds(pe, route, () -> route.put(0, data))) {
                    target.verify("a put that failed without saying so");
                }
            }
        }
        pe.idleBarrier();
    }

    private static boolean succeeds(KitPe<Transport> pe, Route route, Runnable access) {
        pe.waiter().giveUpAfter(GIVE_UP_AFTER);
        try {
            access.run();
            route.complete();
            return !pe.waiter().hasLostPeer();
        } catch (RuntimeException _) {
            return false;
        }
    }
}
