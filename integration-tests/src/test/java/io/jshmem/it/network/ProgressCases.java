package io.jshmem.it.network;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Cmp;
import io.jshmem.Context;
import io.jshmem.Shmem;
import io.jshmem.Signal;
import io.jshmem.SymmetricLongs;
import io.jshmem.it.support.Background;
import io.jshmem.testing.Command;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** What a network transport does, and does not do, behind the program's back. For two processes. */
public final class ProgressCases {
    private static final VarHandle WORD = JAVA_LONG.varHandle();
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration IDLE = Duration.ofMillis(1500);

    private ProgressCases() {}

    static void atomicsFinishWhileTheTargetOnlyComputes(Shmem shmem) {
        SymmetricLongs count = shmem.allocateLongs(1);
        if (shmem.myPe() == 0) {
            for (int i = 0; i < 1_000; i++) {
                assertThat(count.on(1).fetchAdd(0, 1)).isEqualTo(i);
            }
        } else {
            computeUntil(count.segment(), 1_000);
        }
        count.free();
    }

    /** More than the sockets hold, so that the sender's progress thread must send the rest. */
    static void writesArriveWhileBothSidesOnlyCompute(Shmem shmem) {
        int other = 1 - shmem.myPe();
        SymmetricLongs source = shmem.allocateLongs(4 << 20);
        SymmetricLongs target = shmem.allocateLongs(source.length());
        SymmetricLongs signal = shmem.allocateLongs(1);
        source.fill(7);
        target.on(other).putNbi(0, source);
        computeUntil(target.slice(target.length() - 1, 1).segment(), 7);
        shmem.barrierAll();

        target.on(other).putSignalNbi(0, new long[] {8}, Signal.add(signal, 0, 1));
        signal.on(other).add(0, 1);
        computeUntil(signal.segment(), 2);
        assertThat(target.get(0)).isEqualTo(8);
        List.of(signal, target, source).forEach(SymmetricLongs::free);
    }

    /** A stopped process acknowledges nothing, though its kernel takes the bytes. */
    static void quietWaitsForATargetThatIsStopped(Shmem shmem) throws Exception {
        SymmetricLongs words = shmem.allocateLongs(2);
        long target = shmem.world().broadcast(ProcessHandle.current().pid(), 1);
        shmem.barrierAll();
        if (shmem.myPe() == 0) {
            signal("STOP", target);
            CountDownLatch complete = new CountDownLatch(1);
            Background writer;
            try {
                awaitStopped(target);
                words.on(1).put(0, 5);
                words.on(1).add(1, 6);
                writer = Background.platform(() -> {
                    shmem.quiet();
                    complete.countDown();
                });
                assertThat(complete.await(300, TimeUnit.MILLISECONDS)).isFalse();
            } finally {
                signal("CONT", target);
            }
            writer.join();
        }
        shmem.world().sync();
        assertThat(words.toArray()).isEqualTo(shmem.myPe() == 1 ? new long[] {5, 6} : new long[2]);
        words.free();
    }

    static void theThreadsOfAnIdlePeUseUnderTwoPerCentOfACore(Shmem shmem) throws Exception {
        SymmetricLongs flag = shmem.allocateLongs(1);
        Thread.sleep(100);
        Map<String, Long> before = cpuNanos();
        // One PE is outside the library, and the other waits inside.
        if (shmem.myPe() == 0) {
            Thread.sleep(IDLE);
        } else {
            assertThat(flag.waitUntil(0, Cmp.EQ, 1, IDLE)).isEmpty();
        }
        Map<String, Long> used = cpuNanos();
        used.replaceAll((thread, nanos) -> nanos - before.getOrDefault(thread, 0L));
        assertThat(used.values().stream().mapToLong(nanos -> nanos).sum())
                .as("%s", used)
                .isLessThan(IDLE.toNanos() / 50);
        flag.free();
    }

    static void aFastSenderHoldsBoundedMemory(Shmem shmem) throws IOException {
        long[] block = new long[1 << 17];
        SymmetricLongs target = shmem.allocateLongs(block.length);
        SymmetricLongs count = shmem.allocateLongs(1);
        long before = residentBytes();
        if (shmem.myPe() == 0) {
            for (int i = 1; i <= 600; i++) {
                Arrays.fill(block, i);
                target.on(1).put(0, block);
            }
            for (int i = 0; i < 100_000; i++) {
                count.on(1).add(0, 1);
            }
        }
        shmem.barrierAll();
        assertThat(residentBytes() - before).as("after 600 MiB with no quiet").isLessThan(100L << 20);
        assertThat(count.on(1).get(0)).isEqualTo(100_000);
        count.free();
        target.free();
    }

    static void theCounterShowsWhatTheTransportCarried(Shmem shmem) {
        SymmetricLongs array = shmem.allocateLongs(50_000);
        var other = array.on(1 - shmem.myPe());
        String counter = "spml." + shmem.transportTo(1 - shmem.myPe()) + ".bytes";
        long before = shmem.counters().get(counter);
        other.put(0, new long[50_000]);
        other.get(0, new long[7]);
        other.fetchAdd(0, 1);
        assertThat(shmem.counters()).containsEntry(counter, before + 50_008 * Long.BYTES);
        array.free();
    }

    static void thousandsOfContextsCompleteEachByItself(Shmem shmem) {
        int other = 1 - shmem.myPe();
        SymmetricLongs words = shmem.allocateLongs(3_000);
        List<Context> contexts = new ArrayList<>();
        for (int i = 0; i < words.length(); i++) {
            contexts.add(shmem.world().newContext());
            words.on(other, contexts.get(i)).put(i, i + 1L);
        }
        for (int i = 0; i < words.length(); i++) {
            contexts.get(i).close();
        }
        shmem.world().sync();
        for (int i = 0; i < words.length(); i++) {
            assertThat(words.get(i)).isEqualTo(i + 1L);
        }
        words.free();
    }

    private static void signal(String name, long pid) {
        Command.of("sh", "-c", "kill -" + name + " " + pid).run().succeeded();
    }

    private static void awaitStopped(long pid) throws Exception {
        try (Stream<Path> tasks = Files.list(Path.of("/proc/" + pid + "/task"))) {
            for (Path task : tasks.toList()) {
                for (int tries = 0; !Files.readString(task.resolve("status")).contains("(stopped)"); tries++) {
                    assertThat(tries).as("looks at " + task).isLessThan(3_000);
                    Thread.sleep(10);
                }
            }
        }
    }

    private static void computeUntil(MemorySegment word, long expected) {
        long start = System.nanoTime();
        while ((long) WORD.getVolatile(word, 0L) != expected) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new AssertionError("the word is " + word.get(JAVA_LONG, 0) + ", not " + expected);
            }
        }
    }

    /**
     * Of all other threads, the library's too, but for the compilers, which may still be at work on earlier cases. What this
     * thread uses while it waits is up to the wait loop.
     */
    private static Map<String, Long> cpuNanos() throws IOException {
        Map<String, Long> byThread = new TreeMap<>();
        Path own = Path.of("/proc/thread-self").toRealPath();
        try (Stream<Path> tasks = Files.list(Path.of("/proc/self/task"))) {
            for (Path task : tasks.toList()) {
                try {
                    String name = Files.readString(task.resolve("comm")).strip();
                    if (!task.endsWith(own.getFileName()) && !name.contains("Compiler")) {
                        String nanos =
                                Files.readString(task.resolve("schedstat")).split(" ", 2)[0];
                        byThread.put(name + " " + task.getFileName(), Long.parseLong(nanos));
                    }
                } catch (NoSuchFileException _) {
                    // The thread has ended.
                }
            }
        }
        return byThread;
    }

    private static long residentBytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmHWM:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
                .sum();
    }
}
