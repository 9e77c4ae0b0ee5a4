package io.jshmem.it.psm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Access;
import io.jshmem.RemoteLongs;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** Cases that show that psm carried an access, and how. */
final class PsmCases {
    private static final int LENGTH = 50_000;

    private PsmCases() {}

    static void itsCountersRiseAtBothEnds(Shmem shmem) {
        MemorySegment memory = Arena.ofAuto().allocate(JAVA_LONG, LENGTH + 1);
        // With two parts even a PE's own window is not mapped.
        Window window = shmem.expose(Access.READ_WRITE, memory.asSlice(16), memory.asSlice(0, 8));
        RemoteLongs next = window.longs().on((shmem.myPe() + 1) % shmem.nPes());
        long[] sent =
                LongStream.range(0, LENGTH).map(i -> i * 31 + shmem.myPe()).toArray();
        long[] received = new long[LENGTH];
        Map<String, Long> before = shmem.counters();
        shmem.barrierAll();
        next.put(0, sent);
        shmem.quiet();
        next.get(0, received);
        shmem.barrierAll();
        assertThat(received).isEqualTo(sent);

        long moved = 2L * LENGTH * Long.BYTES;
        Map<String, Long> after = shmem.counters();
        assertThat(rise(before, after, "bytes")).isGreaterThanOrEqualTo(moved);
        assertThat(rise(before, after, "long-bytes")).isEqualTo(shmem.nPes() > 1 ? moved : 0);
        assertThat(List.of("reads", "writes", "remote-reads", "remote-writes"))
                .allMatch(name -> rise(before, after, name) > 0);
        window.free();
    }

    static void aTargetThatOnlyComputesIsServed(Shmem shmem) {
        SymmetricLongs arrivals = shmem.allocateLongs(1);
        MemorySegment word = arrivals.segment();
        if (shmem.myPe() != 0) {
            arrivals.on(0).fetchAdd(0, 1);
        }
        VarHandle handle = JAVA_LONG.varHandle();
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
        while (shmem.myPe() == 0 && (long) handle.getVolatile(word, 0L) < shmem.nPes() - 1) {
            assertThat(deadline - System.nanoTime()).isPositive();
        }
        arrivals.free();
    }

    private static long rise(Map<String, Long> before, Map<String, Long> after, String name) {
        return after.get("spml.psm." + name) - before.get("spml.psm." + name);
    }
}
