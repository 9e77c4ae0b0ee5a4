package io.jshmem.spml.sm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.mca.Mca;
import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.PeerLostException;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.smsc.SingleCopy;
import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.NumberType;
import io.jshmem.spi.spml.RemoteKey;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class RequestSlotsTest {
    private final MemorySegment memory = Arena.ofAuto().allocate(JAVA_LONG, 20_000);
    private final Channel channel = new SmChannel();
    private TestPe owner;
    private TestPe peer;
    private TestPe third;

    @TempDir
    Path directory;

    @BeforeEach
    void start() {
        Mca mca = Mca.load(Map.of("sshmem.mmap.backing", "file", "sshmem.mmap.directory", directory.toString()));
        owner = new TestPe(0, mca);
        peer = new TestPe(1, mca);
        third = new TestPe(2, mca);
    }

    @AfterEach
    void nothingIsLeft() {
        List.of(owner, peer, third).forEach(TestPe::close);
        assertThat(directory).isEmptyDirectory();
    }

    private Registration expose(boolean writable) {
        return owner.transport.register(Region.ofWindow(1, List.of(memory), writable));
    }

    private RemoteKey keyTo(Registration registration) {
        return peer.transport.unpackKey(0, registration.packKey());
    }

    private long fetchAdd(RemoteKey key, long offset) {
        return channel.atomic(key, offset, AtomicOp.ADD, 8, 1, 0);
    }

    private static List<Thread> progressThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("jshmem-sm-progress-0"))
                .toList();
    }

    @Test
    void theThreadStartsWithTheFirstWindowSleepsWhenIdleAndEndsWithTheTransport() throws InterruptedException {
        List<Thread> before = progressThreads();
        Registration heap = owner.transport.register(Region.ofHeap(0, owner.create(4096)));
        try (RemoteKey key = keyTo(heap)) {
            assertThat(key.mapped()).isPresent();
            assertThat(fetchAdd(key, 0)).isZero();
        }
        assertThat(progressThreads()).isSubsetOf(before);

        assertThat(fetchAdd(keyTo(expose(true)), 0)).isZero();
        Thread thread = progressThreads().stream()
                .filter(candidate -> !before.contains(candidate))
                .findFirst()
                .orElseThrow();
        while (!Arrays.toString(thread.getStackTrace()).contains("Futex.await")) {
            Thread.sleep(1);
        }
        owner.transport.close();
        thread.join();
    }

    @Test
    void theSlotsLoseTheirNameWhenEveryNeighbourHasAttached() throws IOException, InterruptedException {
        Registration window = expose(true);
        RemoteKey key = keyTo(window);
        fetchAdd(key, 0);
        assertThat(directory).isNotEmptyDirectory();
        third.transport.unpackKey(0, window.packKey());
        for (boolean named = true; named; Thread.sleep(1)) {
            try (Stream<Path> files = Files.list(directory)) {
                named = files.findAny().isPresent();
            }
        }
        assertThat(fetchAdd(key, 0)).isEqualTo(1);
    }

    @Test
    void moreRequestersThanSlotsLoseNoUpdate() {
        RemoteKey key = keyTo(expose(true));
        List<Future<long[]>> results = new ArrayList<>();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (int i = 0; i < 20; i++) {
                results.add(threads.submit(() ->
                        LongStream.range(0, 300).map(_ -> fetchAdd(key, 8)).toArray()));
            }
            owner.until(() -> results.stream().allMatch(Future::isDone), "the requesters");
        }
        long[] seen = results.stream()
                .flatMapToLong(result -> Arrays.stream(result.resultNow()))
                .sorted()
                .toArray();
        assertThat(seen).isEqualTo(LongStream.range(0, 6000).toArray());
        assertThat(peer.transport.counters()).containsEntry("mailbox-bytes", 48_000L);
    }

    @Test
    void vectorsLongerThanASlotGiveTheirOldValuesInPlace() {
        long[] start = LongStream.range(0, 20_000).toArray();
        memory.copyFrom(MemorySegment.ofArray(start));
        RemoteKey key = keyTo(expose(true));
        MemorySegment values = MemorySegment.ofArray(start.clone());
        channel.accumulate(key, 0, NumberType.INT64, AccumulateOp.PROD, values, values);
        assertThat(values.toArray(JAVA_LONG)).isEqualTo(start);

        long[] squares = Arrays.stream(start).map(i -> i * i).toArray();
        channel.compareSwap(key, 0, NumberType.INT64, MemorySegment.ofArray(squares), values, values);
        assertThat(values.toArray(JAVA_LONG)).isEqualTo(squares);
        assertThat(memory.toArray(JAVA_LONG)).isEqualTo(start);
    }

    @Test
    void theOwnerChecksWhatAWrongKeyLetsThrough() {
        Registration window = expose(false);
        RegionDescription real = RegionDescription.unpack(0, window.packKey());
        RemoteKey wrong = peer.transport.unpackKey(
                0, new RegionDescription(1, 1L << 40, true, false, real.segmentKey(), real.copyKey()).pack());
        MemorySegment ones = MemorySegment.ofArray(new long[] {1, 1});
        // More refusals than there are slots, each of which must come free again.
        for (int i = 0; i < 4; i++) {
            assertThatThrownBy(() -> channel.put(wrong, 0, ones))
                    .isInstanceOf(AccessRefusedException.class)
                    .hasMessageContainingAll("PE 0", "read-only");
            assertThatThrownBy(() -> channel.get(wrong, memory.byteSize() - 8, ones))
                    .hasMessageContaining("outside");
            assertThatThrownBy(() -> channel.atomic(wrong, 4, AtomicOp.READ, 8, 0, 0))
                    .hasMessageContaining("not aligned");
        }
        window.close();
        assertThatThrownBy(() -> channel.get(wrong, 0, ones)).hasMessageContaining("freed");
        assertThat(memory.toArray(JAVA_LONG)).containsOnly(0);
        assertThat(ones.toArray(JAVA_LONG)).containsOnly(1);
    }

    @Test
    void anOwnerThatLeftOrDiedHangsNobody() {
        Registration window = expose(true);
        RemoteKey key = keyTo(window);
        // Slots that nobody serves or closes are what a killed owner leaves.
        byte[] orphan = third.create(RequestSlots.BYTES).key().orElseThrow();
        RemoteKey dead =
                peer.transport.unpackKey(2, new RegionDescription(1, 8, true, false, orphan, new byte[0]).pack());
        owner.transport.close();
        for (int i = 0; i < 10; i++) {
            assertThatThrownBy(() -> fetchAdd(key, 0)).isInstanceOf(PeerLostException.class);
        }
        peer.jobFailed = true;
        for (int i = 0; i < 10; i++) {
            assertThatThrownBy(() -> fetchAdd(dead, 0))
                    .isInstanceOf(CancellationException.class)
                    .hasMessageContaining("request slots of PE 2");
        }
    }

    @Test
    void aLeavingOwnerWaitsForACopyUnderWayAndAdmitsNoOther() throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        CompletableFuture<Boolean> mayEnd = new CompletableFuture<>();
        owner.singleCopy = new FakeCopy(true, () -> {
            started.countDown();
            mayEnd.join();
        });
        peer.singleCopy = owner.singleCopy;
        RemoteKey key = keyTo(expose(true));
        Thread.ofPlatform().start(() -> channel.put(key, 0, memory));
        started.await();
        Thread leaving = Thread.ofPlatform().start(owner.transport::stopServing);
        assertThat(leaving.join(Duration.ofMillis(100))).isFalse();
        mayEnd.complete(true);
        leaving.join();
        assertThatThrownBy(() -> channel.put(key, 0, memory)).isInstanceOf(PeerLostException.class);
    }

    @Test
    void memoryThatSingleCopyCannotRegisterGoesByRequest() {
        owner.singleCopy = new FakeCopy(false, Assertions::fail);
        peer.singleCopy = owner.singleCopy;
        channel.put(keyTo(expose(true)), 16, MemorySegment.ofArray(new long[] {5}));
        assertThat(memory.get(JAVA_LONG, 16)).isEqualTo(5);
    }

    /** Runs {@code copy} in place of moving bytes. */
    private record FakeCopy(boolean pins, Runnable copy) implements SingleCopy, SingleCopy.PeerMemory, Registration {
        @Override
        public Set<Feature> features() {
            return Set.of(Feature.NEEDS_REGISTRATION);
        }

        @Override
        public Registration register(Region region) {
            if (!pins) {
                throw new ComponentException("cannot pin");
            }
            return this;
        }

        @Override
        public byte[] packKey() {
            return new byte[1];
        }

        @Override
        public Endpoint endpoint(int pe) {
            return _ -> this;
        }

        @Override
        public void copyTo(long offset, MemorySegment source) {
            copy.run();
        }

        @Override
        public void copyFrom(long offset, MemorySegment destination) {
            copy.run();
        }

        @Override
        public void close() {}
    }
}
