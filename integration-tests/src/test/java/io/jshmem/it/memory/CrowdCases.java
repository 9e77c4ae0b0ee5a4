package io.jshmem.it.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.Access;
import io.jshmem.RemoteLongs;
import io.jshmem.Shmem;
import io.jshmem.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Thousands of threads, and thousands of windows. */
public final class CrowdCases {
    private CrowdCases() {}

    /** Threads in the wait loop are all woken for each answer, so only a few may be there. */
    static void tenThousandVirtualThreadsQueueForAWindow(Shmem shmem) throws InterruptedException {
        Window window = shmem.expose(Access.READ_WRITE, Arena.ofAuto().allocate(ValueLayout.JAVA_LONG));
        RemoteLongs word = window.longs().on((shmem.myPe() + 1) % shmem.nPes());
        AtomicLong sum = new AtomicLong();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 10_000; i++) {
            threads.add(Thread.startVirtualThread(() -> sum.addAndGet(word.fetchAdd(0, 1))));
        }
        long mostPolling = 0;
        for (int i = 0; i < threads.size(); i++) {
            if (i % 100 == 0) {
                mostPolling = Math.max(
                        mostPolling,
                        threads.stream()
                                .filter(thread -> thread.getState() == Thread.State.TIMED_WAITING)
                                .count());
            }
            threads.get(i).join();
        }
        assertTrue(mostPolling < 200, mostPolling + " threads slept in the wait loop at once");
        assertEquals(10_000L * 9_999 / 2, sum.get());
        window.free();
    }

    @SuppressWarnings("MustBeClosedChecker") // each is closed after its window
    static void windowsShareTheThreadsThatPinThem(Shmem shmem) {
        int threadsBefore = ManagementFactory.getThreadMXBean().getThreadCount();
        List<Arena> arenas = Stream.generate(Arena::ofShared).limit(100).toList();
        List<Window> first = new ArrayList<>();
        List<Window> second = new ArrayList<>();
        for (Arena arena : arenas) {
            first.add(shmem.expose(
                    Access.READ_WRITE, arena.allocate(8), Arena.global().allocate(8)));
            second.add(shmem.expose(Access.READ_WRITE, arena.allocate(8)));
        }
        int added = ManagementFactory.getThreadMXBean().getThreadCount() - threadsBefore;
        assertTrue(added < 20, added + " threads for 200 windows");
        for (int i = 0; i < arenas.size(); i++) {
            first.get(i).free();
            assertThrows(IllegalStateException.class, arenas.get(i)::close);
            second.get(i).free();
            arenas.get(i).close();
        }
    }
}
