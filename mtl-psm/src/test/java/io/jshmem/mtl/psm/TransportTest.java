package io.jshmem.mtl.psm;

import static io.jshmem.mtl.psm.Exposed.BYTES;
import static io.jshmem.mtl.psm.Exposed.HEAP;
import static io.jshmem.mtl.psm.Exposed.WINDOW;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.PeerLostException;
import io.jshmem.spi.Region;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real library. PEs 0 and 1 lease a process, which runs the checks, and PE 2 has its own. */
@Tag("slow")
class TransportTest {
    @Test
    void theTransportInterfaceOverTheRealLibrary(@TempDir Path scratch) {
        Needs.file("/usr/include/psm2.h", "libpsm2-dev");
        Needs.namespaces();
        Command.Result result = Command.of(Checkout.tool("with-psm2"), Checkout.java(Checks.class), scratch)
                .env("HFI_BACKTRACE", "1")
                .in(scratch)
                .run()
                .succeeded();
        assertThat(result.out() + result.err()).isEqualTo("passed\n");
    }

    static final class Checks {
        private static volatile int[] perhapsNull;

        private final TestPe origin = new TestPe(0);
        private final TestPe neighbour = new TestPe(1);
        private final Channel channel = origin.transport.openChannel();
        private final List<MemorySegment> memories = new ArrayList<>();
        private final Path scratch;
        private final Process remote;

        Checks(Path scratch) throws IOException {
            this.scratch = scratch;
            for (int pe = 0; pe < 3; pe++) {
                memories.add(Exposed.map(scratch.resolve("pe" + pe)));
            }
            List<String> command = Checkout.java(Exposed.class, "-XX:TieredStopAtLevel=1");
            command.add(scratch.resolve("pe2").toString());
            remote = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            Exposed.register(origin, memories.get(0));
            Exposed.register(neighbour, memories.get(1));
            byte[][] addresses = {
                origin.transport.address(),
                neighbour.transport.address(),
                HexFormat.of().parseHex(remote.inputReader(UTF_8).readLine())
            };
            origin.transport.connect(pe -> addresses[pe]);
            neighbour.transport.connect(pe -> addresses[pe]);
        }

        public static void main(String[] args) throws Exception {
            Checks checks = new Checks(Path.of(args[0]));
            try {
                checks.aPeerMayPauseWhileWeConnect();
                for (int pe = 0; pe < 3; pe++) {
                    new AccessCases(checks.origin, pe, checks.memories.get(pe)).runAll();
                }
                checks.theTargetCountsOperationsAndASignalWakesIt();
                checks.longTransfersReturnWhileTheTargetIsStopped();
                checks.aRegionCountsAccessesAndRaisesAnEventForEachWrite();
                checks.memoryThatHasEndedIsARefusal();
                checks.aPeThatHasLeftIsLost();
                compiledNullChecksStillThrow();
                checks.aDeadPeerHoldsUpNoSendAndNoClose();
            } finally {
                checks.remote.destroyForcibly();
            }
            System.out.println("passed");
        }

        private RemoteKey key(int pe, long region) {
            return origin.transport.computeKey(pe, region).orElseThrow();
        }

        private void signalRemote(String name) {
            Command.of("sh", "-c", "kill -" + name + " " + remote.pid()).run().succeeded();
        }

        private void aPeerMayPauseWhileWeConnect() throws InterruptedException {
            signalRemote("STOP");
            var first = CompletableFuture.runAsync(() -> channel.atomic(key(2, HEAP), 0, AtomicOp.READ, 8, 0, 0));
            Thread.sleep(1200);
            assertThat(first).isNotDone();
            assertThat(origin.transport.holdUp())
                    .hasValue("PSM2 sends nothing while it connects to PE 2, which does not answer");
            signalRemote("CONT");
            first.join();
            assertThat(origin.transport.holdUp()).isEmpty();
        }

        private void longTransfersReturnWhileTheTargetIsStopped() {
            byte[] data = new byte[BYTES];
            Arrays.fill(data, (byte) 7);
            MemorySegment window = Exposed.of(memories.get(2), WINDOW).fill((byte) 9);
            MemorySegment fetched = MemorySegment.ofArray(new byte[BYTES]);
            Channel careless = origin.transport.openChannel();
            signalRemote("STOP");
            try (Arena arena = Arena.ofShared()) {
                channel.putNbi(key(2, HEAP), 0, MemorySegment.ofArray(data));
                channel.getNbi(key(2, WINDOW), 0, fetched);
                careless.getNbi(key(2, WINDOW), 0, arena.allocate(BYTES));
            }
            signalRemote("CONT");
            channel.quiet();
            assertThat(Exposed.of(memories.get(2), HEAP).toArray(JAVA_BYTE)).isEqualTo(data);
            assertThat(fetched.mismatch(window)).isEqualTo(-1);
            assertThatThrownBy(careless::quiet)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("Keep its destination open until quiet");
        }

        private void aRegionCountsAccessesAndRaisesAnEventForEachWrite() throws IOException {
            Path file = scratch.resolve("events.jfr");
            MemorySegment data = MemorySegment.ofArray(new byte[BYTES - 16]);
            try (Arena arena = Arena.ofShared();
                    Recording recording = new Recording();
                    var _ = neighbour.transport.register(Region.ofWindow(8, List.of(arena.allocate(BYTES, 8)), true))) {
                recording.start();
                channel.put(key(1, 8), 3, data.asSlice(0, 20_000));
                channel.putNbi(key(1, 8), 9, data);
                channel.fence();
                channel.putSignal(key(1, 8), 16, data, key(1, 8), 0, AtomicOp.SWAP, 42);
                channel.get(key(1, 8), 0, data);
                channel.post(key(1, 8), 0, AtomicOp.ADD, 8, 1);
                assertThat(channel.atomic(key(1, 8), 0, AtomicOp.READ, 8, 0, 0)).isEqualTo(43);
                recording.dump(file);
                assertThat(Stream.of("reads", "writes", "atomics").map(name -> neighbour.counter("region.8." + name)))
                        .containsExactly(1L, 3L, 2L);
            }
            List<String> fields = List.of("pe", "region", "offset", "length", "hasImmediate", "immediate");
            assertThat(RecordingFile.readAllEvents(file).stream()
                            .filter(event -> event.getEventType().getName().equals("io.jshmem.RemoteWrite"))
                            .map(event -> fields.stream()
                                    .map(event::getValue)
                                    .toList()
                                    .toString()))
                    .containsExactlyInAnyOrder(
                            "[1, 8, 3, 20000, false, 0]",
                            "[1, 8, 9, 599984, false, 0]",
                            "[1, 8, 16, 599984, true, 42]");
        }

        private void theTargetCountsOperationsAndASignalWakesIt() {
            for (TestPe target : List.of(origin, neighbour)) {
                Map<String, Long> before = target.transport.counters();
                RemoteKey key = key(target.myPe(), HEAP);
                for (int size : new int[] {8, 20_000, BYTES}) {
                    MemorySegment data = MemorySegment.ofArray(new byte[size]);
                    channel.put(key, 0, data);
                    channel.get(key, 0, data);
                    long wakes = target.wakes.get();
                    channel.putSignal(key, 0, data, key(target.myPe(), WINDOW), 0, AtomicOp.SWAP, 1);
                    assertThat(target.wakes).hasValueGreaterThan(wakes);
                }
                channel.quiet();
                assertThat(Stream.of("remote-writes", "remote-reads", "signals", "refusals")
                                .map(name -> target.counter(name) - before.get(name)))
                        .containsExactly(6L, 3L, 3L, 0L);
            }
        }

        private void memoryThatHasEndedIsARefusal() throws IOException {
            MemorySegment closed;
            try (Arena arena = Arena.ofShared()) {
                closed = arena.allocate(BYTES);
            }
            MemorySegment cutShort = Exposed.map(scratch.resolve("cut"));
            Files.write(scratch.resolve("cut"), new byte[0]);
            for (MemorySegment lost : List.of(closed, cutShort)) {
                try (var _ = neighbour.transport.register(Region.ofWindow(9, List.of(lost), true))) {
                    for (int size : new int[] {8, 4000, BYTES}) {
                        MemorySegment data = MemorySegment.ofArray(new byte[size]);
                        Runnable get = () -> channel.get(key(1, 9), 0, data);
                        Runnable put = () -> channel.put(key(1, 9), 0, data);
                        for (Runnable access : List.of(get, put)) {
                            assertThatThrownBy(() -> {
                                        access.run();
                                        channel.quiet();
                                    })
                                    .isInstanceOf(AccessRefusedException.class)
                                    .hasMessageContaining("the memory of its region is gone");
                        }
                    }
                }
            }
        }

        private void aPeThatHasLeftIsLost() {
            neighbour.transport.close();
            assertThatThrownBy(() -> channel.atomic(key(1, HEAP), 0, AtomicOp.READ, 8, 0, 0))
                    .isInstanceOfSatisfying(
                            PeerLostException.class,
                            lost -> assertThat(lost.pe()).isEqualTo(1));
        }

        /** Compiled code finds a null by SIGSEGV, whose handler the library replaces for a moment at each connection. */
        private static void compiledNullChecksStillThrow() {
            int[] present = {1};
            long sum = 0;
            int thrown = 0;
            for (int i = 1; i <= 20_000_000; i++) {
                perhapsNull = i % 200_000 == 0 ? null : present;
                try {
                    sum += first();
                } catch (NullPointerException _) {
                    thrown++;
                }
            }
            assertThat(thrown).isEqualTo(100);
            assertThat(sum).isEqualTo(20_000_000 - 100);
        }

        private static int first() {
            return perhapsNull[0];
        }

        private void aDeadPeerHoldsUpNoSendAndNoClose() throws InterruptedException {
            remote.destroyForcibly().waitFor();
            origin.jobFailed = true;
            MemorySegment own = Exposed.of(memories.getFirst(), HEAP);
            assertThatThrownBy(() -> channel.put(key(2, HEAP), 0, own)).isInstanceOf(CancellationException.class);
            assertThatThrownBy(() -> {
                        for (int i = 0; i < 10_000; i++) {
                            channel.put(key(2, HEAP), 0, own.asSlice(0, 1000));
                        }
                    })
                    .isInstanceOf(CancellationException.class)
                    .hasMessage("an answer from PE 2 over PSM2");
            assertThatThrownBy(origin.transport::close).hasMessageContaining("region 0 stays mapped");
        }
    }
}
