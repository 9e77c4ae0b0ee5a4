package io.jshmem.it.node;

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
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** Cases that show which mechanism carried an access. */
final class CarrierCases {
    /** The system property that names the counter which copies must raise. */
    static final String CARRIER = "carrier";

    static final String MAILBOX = "spml.sm.mailbox-bytes";

    private static final int LENGTH = 50_000;
    private static final VarHandle LONG = JAVA_LONG.varHandle();

    private CarrierCases() {}

    static void copiesRaiseTheirCarriersCounterAndNoOther(Shmem shmem) {
        Window window = shmem.expose(Access.READ_WRITE, Arena.ofAuto().allocate(JAVA_LONG, LENGTH));
        RemoteLongs next = window.longs().on((shmem.myPe() + 1) % shmem.nPes());
        long[] sent =
                LongStream.range(0, LENGTH).map(i -> i * 31 + shmem.myPe()).toArray();
        long[] received = new long[LENGTH];
        Map<String, Long> before = shmem.counters();
        next.put(0, sent);
        shmem.quiet();
        next.get(0, received);
        assertThat(received).isEqualTo(sent);
        assertThat(rise(before, shmem)).isEqualTo(Map.of(System.getProperty(CARRIER), 2L * LENGTH * Long.BYTES));

        before = shmem.counters();
        assertThat(next.fetchAdd(1, 1)).isEqualTo(sent[1]);
        assertThat(rise(before, shmem)).isEqualTo(Map.of(MAILBOX, (long) Long.BYTES));
        window.free();
    }

    static void anOwnerThatNeverCallsTheLibraryStillAnswers(Shmem shmem) {
        MemorySegment arrivals = Arena.ofAuto().allocate(JAVA_LONG);
        Window window = shmem.expose(Access.READ_WRITE, arrivals);
        SymmetricLongs view = window.longs();
        if (shmem.myPe() == 0) {
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
            while ((long) LONG.getVolatile(arrivals, 0L) < 100L * (shmem.nPes() - 1)) {
                assertThat(System.nanoTime() - deadline).isNegative();
            }
        } else {
            for (int i = 0; i < 100; i++) {
                view.on(0).fetchAdd(0, 1);
            }
        }
        window.free();
    }

    private static Map<String, Long> rise(Map<String, Long> before, Shmem shmem) {
        Map<String, Long> rise = new HashMap<>(shmem.counters());
        rise.replaceAll((name, total) -> total - before.getOrDefault(name, 0L));
        rise.values().removeIf(bytes -> bytes == 0);
        return rise;
    }
}
