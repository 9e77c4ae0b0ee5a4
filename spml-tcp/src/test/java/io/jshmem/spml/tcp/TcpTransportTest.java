package io.jshmem.spml.tcp;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.RemoteKey;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What the conformance kit does not ask of a transport. */
@Timeout(60)
class TcpTransportTest {
    @Test
    void aParcelIsGatheredFromAnyArrayAndMakesNoGarbage() {
        AtomicInteger good = new AtomicInteger();
        byte[] head = {1, 2, 3};
        MemorySegment body = MemorySegment.ofArray(new double[] {0.5, 1.5, 2.5});
        try (TestPe from = new TestPe(0, 2);
                TestPe to = new TestPe(1, 2)) {
            to.transport.listenInPlace((in, at, length) ->
                    good.addAndGet(length == 19 && in.get(JAVA_DOUBLE_UNALIGNED, at + 11) == 2.5 ? 1 : 0));
            from.increment(from.find(to));
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            long garbage = 0;
            for (int round = 1; round <= 3; round++) {
                garbage = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < 5_000; i++) {
                    while (!from.transport.trySend(1, head, 3, body, 8, 16)) {
                        var _ = to.transport.progress();
                    }
                    var _ = to.transport.progress();
                }
                garbage = threads.getCurrentThreadAllocatedBytes() - garbage;
            }
            TestPe.await(() -> good.get() == 15_000, "all parcels");
            assertThat(garbage).as("bytes for 5,000 parcels").isLessThan(8 * 5_000);
        }
    }

    @Test
    void aRefusedPutReachesItsOwnChannelOnce() {
        try (TestPe from = new TestPe(0, 2);
                TestPe to = new TestPe(1, 2)) {
            RemoteKey good = from.find(to);
            Channel other = from.transport.openChannel();
            other.put(new TcpKey(1, 0, 2L * TestPe.BYTES, true), TestPe.BYTES, from.memory.asSlice(0, 8));
            from.channel.put(good, 0, from.memory.asSlice(0, 8));
            from.channel.quiet();
            assertThatThrownBy(other::quiet)
                    .isInstanceOf(AccessRefusedException.class)
                    .hasMessageContainingAll("cannot access PE 1", "outside its region");
            other.quiet();
        }
    }

    /** The receiver stands in for a thread that is held up while it serves one peer. */
    @Test
    void aThreadThatIsBusyWithOnePeerHoldsUpNoneThatTalksToAnother() {
        Semaphore entered = new Semaphore(0);
        Semaphore leave = new Semaphore(0);
        try (TestPe middle = new TestPe(0, 3);
                TestPe slow = new TestPe(1, 3);
                TestPe quick = new TestPe(2, 3)) {
            RemoteKey key = middle.find(quick);
            middle.increment(key);
            middle.transport.listen(_ -> {
                entered.release();
                leave.acquireUninterruptibly();
            });
            var _ = slow.find(middle);
            assertThat(slow.transport.trySend(0, slow.memory.asSlice(0, 1))).isTrue();
            entered.acquireUninterruptibly();
            try {
                assertThat(middle.increment(key)).isOne();
            } finally {
                leave.release();
            }
        }
    }

    /** More than the kernel holds, in both directions, so that each must read while it cannot write. */
    @Test
    void twoPesThatFloodEachOtherWithPutsAndGetsBothFinish() {
        try (TestPe one = new TestPe(0, 2);
                TestPe other = new TestPe(1, 2)) {
            var back = CompletableFuture.runAsync(() -> flood(other, one));
            flood(one, other);
            back.join();
            assertThat(one.counter("buffer-bytes")).isLessThan(4 << 20);
        }
    }

    private static void flood(TestPe from, TestPe to) {
        RemoteKey key = from.find(to);
        for (int i = 0; i < 100; i++) {
            from.channel.getNbi(key, 0, from.memory);
            from.channel.put(key, 0, from.memory);
        }
        from.channel.quiet();
    }

    @Test
    void anInterruptCostsNoConnection() {
        try (TestPe from = new TestPe(0, 2);
                TestPe to = new TestPe(1, 2)) {
            RemoteKey key = from.find(to);
            Thread.currentThread().interrupt();
            assertThat(from.increment(key) + from.increment(key)).isOne();
        }
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void closingLeavesNoThreadAndNoDescriptor() {
        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        useAndClose();
        long before = system.getOpenFileDescriptorCount();
        for (int i = 0; i < 20; i++) {
            useAndClose();
        }
        assertThat(system.getOpenFileDescriptorCount()).isLessThan(before + 10);
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("jshmem-tcp"));
    }

    private static void useAndClose() {
        try (TestPe from = new TestPe(0, 2);
                TestPe to = new TestPe(1, 2)) {
            RemoteKey key = from.find(to);
            from.increment(key);
            from.increment(from.find(from));
            from.transport.stopServing();
            assertThatThrownBy(() -> from.increment(key))
                    .isInstanceOf(ComponentException.class)
                    .hasMessage("tcp has been shut down");
        }
    }
}
