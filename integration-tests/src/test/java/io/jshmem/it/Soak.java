package io.jshmem.it;

import io.jshmem.Access;
import io.jshmem.Cmp;
import io.jshmem.Context;
import io.jshmem.GlobalLock;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.Signal;
import io.jshmem.SymmetricLongs;
import io.jshmem.Team;
import io.jshmem.Window;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Stream;

/** The program of {@code tools/soak}. */
public final class Soak {
    private static final int SAMPLES = 10;

    /** By this sample the JIT and the pools have settled. */
    private static final int BASELINE = 3;

    private static final int LONGEST = 1 << 16;

    private record Usage(long residentKib, long javaHeapKib, long descriptors, long threads) {
        static Usage now() throws IOException {
            System.gc();
            Runtime runtime = Runtime.getRuntime();
            long pages =
                    Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ", -1)[1]);
            return new Usage(
                    4 * pages, (runtime.totalMemory() - runtime.freeMemory()) / 1024, entries("fd"), entries("task"));
        }

        static long entries(String folder) throws IOException {
            try (Stream<Path> entries = Files.list(Path.of("/proc/self", folder))) {
                return entries.count();
            }
        }

        boolean isLevelWith(Usage earlier) {
            return residentKib <= earlier.residentKib * 1.05
                    && javaHeapKib <= earlier.javaHeapKib + 1024
                    && descriptors <= earlier.descriptors + 1
                    && threads <= earlier.threads + 2;
        }
    }

    private Soak() {}

    public static void main(String[] args) {
        long sampleNanos = Long.parseLong(args[0]) * 1_000_000_000 / SAMPLES;
        Shmem.builder().set("memheap.size", "1M").run(shmem -> {
            Random sameOnAllPes = new Random(1);
            long rounds = 0;
            Usage baseline = null;
            Usage usage = null;
            for (int sample = 1; sample <= SAMPLES; sample++) {
                long end = System.nanoTime() + sampleNanos;
                while (shmem.world().broadcast(end - System.nanoTime(), 0) > 0) {
                    round(shmem, sameOnAllPes.nextInt(1, LONGEST), ++rounds);
                }
                usage = Usage.now();
                baseline = sample == BASELINE ? usage : baseline;
                if (shmem.myPe() == 0) {
                    System.out.println(shmem.transportTo(1) + " " + sample + ": " + rounds + " rounds, " + usage);
                }
            }
            check(usage.isLevelWith(baseline), "it grew from " + baseline + " to " + usage);
        });
    }

    private static void round(Shmem shmem, int length, long value) {
        int pes = shmem.nPes();
        int next = (shmem.myPe() + 1) % pes;
        SymmetricLongs source = shmem.allocateLongs(length);
        SymmetricLongs dest = shmem.allocateLongs(length);
        SymmetricLongs words = shmem.allocateLongs(2);
        source.fill(value);
        dest.on(next).putSignal(0, source, Signal.add(words, 0, 1));
        words.waitUntil(0, Cmp.EQ, 1);
        check(dest.get(length - 1) == value, "a put with a signal");

        Team reversed = shmem.world().splitStrided(pes - 1, -1, pes).orElseThrow();
        reversed.allReduce(Op.SUM, dest, source);
        check(dest.get(0) == value * pes, "a reduction");
        try (Context context = reversed.newContext()) {
            check(words.on(0, context).fetchAddNbi(0, 0).get() == 1, "an atomic in a context");
        }
        reversed.destroy();

        GlobalLock lock = shmem.newLock();
        lock.lock();
        words.on(0).put(1, words.on(0).get(1) + 1);
        lock.unlock();
        lock.free();
        check(words.on(0).get(1) == pes, "counting under a lock");

        try (Arena arena = Arena.ofShared()) {
            Window window = shmem.expose(Access.READ_WRITE, arena.allocate(8L * length, 8), arena.allocate(8, 8));
            window.longs().on(next).put(1, source);
            window.longs().on(next).add(0, value);
            shmem.barrierAll();
            check(window.longs().on(next).get(length) == value && window.longs().get(0) == value, "a window");
            window.free();
        }
        source.resize(length / 2).free();
        dest.free();
        words.free();
    }

    private static void check(boolean holds, String what) {
        if (!holds) {
            throw new AssertionError("wrong: " + what);
        }
    }
}
