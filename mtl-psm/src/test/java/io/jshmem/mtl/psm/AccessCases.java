package io.jshmem.mtl.psm;

import static io.jshmem.mtl.psm.Exposed.BYTES;
import static io.jshmem.mtl.psm.Exposed.HEAP;
import static io.jshmem.mtl.psm.Exposed.READ_ONLY;
import static io.jshmem.mtl.psm.Exposed.UNKNOWN;
import static io.jshmem.mtl.psm.Exposed.WINDOW;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.CpuAtomics;
import io.jshmem.spi.spml.NumberType;
import io.jshmem.spi.spml.RemoteKey;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What PE 0 may and may not do at one target, which is itself, a PE of its process or one of another. */
final class AccessCases {
    /** Injected, in chunks, and long in one and in three pieces. */
    private static final int[] SIZES = {8, 20_000, TestPe.LONG_MIN, BYTES - 8};

    private final TestPe origin;
    private final int pe;
    private final MemorySegment memory;
    private final Channel channel;
    private final Random random = new Random(5);

    AccessCases(TestPe origin, int pe, MemorySegment memory) {
        this.origin = origin;
        this.pe = pe;
        this.memory = memory;
        channel = origin.transport.openChannel();
    }

    void runAll() {
        memory.copyFrom(pattern((int) memory.byteSize()));
        for (int size : SIZES) {
            wrongAccessesChangeNothing(size);
            rightAccessesMoveTheirBytesAndNoOthers(size);
            aSignalFollowsItsData(size);
        }
        aRefusalReachesItsOwnChannelOnce();
        atomicsTakeOneMessageAndKeepTheirOrder();
        onlyInjectedWritesLackACompletion();
        aBufferThatHasEndedIsRefused();
    }

    private void wrongAccessesChangeNothing(int size) {
        byte[] before = memory.toArray(JAVA_BYTE);
        MemorySegment data = pattern(size);
        MemorySegment room = MemorySegment.ofArray(new byte[size]);
        Map<String, Access> writes = Map.of(
                "put", (key, at) -> channel.put(key, at, data),
                "putSignal", (key, at) -> channel.putSignal(key, at, data, key(WINDOW), 0, AtomicOp.ADD, 1),
                "update", (key, at) -> channel.accumulate(key, at, NumberType.INT64, AccumulateOp.SUM, data, null));
        Map<String, Access> reads = Map.of(
                "get", (key, at) -> channel.get(key, at, room),
                "getNbi", (key, at) -> channel.getNbi(key, at, room),
                "atomic read", (key, at) -> channel.atomic(key, at < 0 ? at : at + size - 8, AtomicOp.READ, 8, 0, 0));
        Map<String, Access> both = Map.of(
                "fetch", (key, at) -> channel.accumulate(key, at, NumberType.INT32, AccumulateOp.XOR, data, room),
                "compareSwap", (key, at) -> channel.compareSwap(key, at, NumberType.INT64, data, data, room));
        Stream.of(writes, reads, both)
                .forEach(kind -> kind.forEach((name, access) -> {
                    assertRefused(name, access, UNKNOWN, 0, "has no region 4");
                    for (long key : new long[] {HEAP, WINDOW}) {
                        assertRefused(name, access, key, BYTES - size + 8, "outside its region of 600000 bytes");
                        assertRefused(name, access, key, -8, "outside its region of 600000 bytes");
                    }
                }));
        Stream.of(writes, both)
                .forEach(
                        kind -> kind.forEach((name, access) -> assertRefused(name, access, READ_ONLY, 0, "read-only")));

        both.forEach((name, access) -> assertRefused(name, access, HEAP, 2, "not aligned"));

        Access signal = (key, at) -> channel.putSignal(key(HEAP), 0, data, key, at, AtomicOp.SWAP, 1);
        assertRefused("signal", signal, UNKNOWN, 0, "has no region 4");
        assertRefused("signal", signal, WINDOW, BYTES, "outside its region of 600000 bytes");
        assertRefused("signal", signal, READ_ONLY, 0, "read-only");
        assertRefused("signal", signal, WINDOW, 4, "not aligned");

        assertThat(memory.mismatch(MemorySegment.ofArray(before)))
                .as("the first changed byte")
                .isEqualTo(-1);
        assertThat(room.mismatch(MemorySegment.ofArray(new byte[size])))
                .as("the first leaked byte")
                .isEqualTo(-1);
    }

    private void assertRefused(String name, Access access, long key, long offset, String reason) {
        assertThatThrownBy(
                        () -> {
                            access.start(key(key), offset);
                            channel.quiet();
                        },
                        "%s at %d of region %d",
                        name,
                        offset,
                        key)
                .isInstanceOf(AccessRefusedException.class)
                .hasMessageStartingWith("PE " + pe + " refuses the access: ")
                .hasMessageContaining(reason);
    }

    private void rightAccessesMoveTheirBytesAndNoOthers(int size) {
        long longBytes = origin.counter("long-bytes");
        long bytes = origin.counter("bytes");
        MemorySegment expected = MemorySegment.ofArray(memory.toArray(JAVA_BYTE));
        for (long key : new long[] {HEAP, WINDOW}) {
            MemorySegment data = pattern(size);
            Exposed.of(expected, key).asSlice(3).copyFrom(data);
            channel.put(key(key), 3, data);
            data.fill((byte) 0);
        }
        channel.quiet();
        assertThat(memory.mismatch(expected)).isEqualTo(-1);
        for (long key : new long[] {HEAP, WINDOW, READ_ONLY}) {
            try (Arena confined = Arena.ofConfined()) {
                MemorySegment room = confined.allocate(size);
                channel.get(key(key), 5, room);
                assertThat(room.mismatch(Exposed.of(expected, key).asSlice(5, size)))
                        .isEqualTo(-1);
            }
        }
        assertThat(origin.counter("bytes") - bytes).isEqualTo(5L * size);
        assertThat(origin.counter("long-bytes") - longBytes)
                .isEqualTo(pe != 0 && size >= TestPe.LONG_MIN ? 5L * size : 0);
    }

    private void aSignalFollowsItsData(int size) {
        MemorySegment data = pattern(size);
        MemorySegment flag = Exposed.of(memory, WINDOW);
        flag.set(JAVA_LONG, 0, 40);
        long messages = origin.counter("messages");
        channel.putSignal(key(HEAP), 8, data, key(WINDOW), 0, AtomicOp.ADD, 2);
        origin.until(() -> CpuAtomics.apply(flag, 0, AtomicOp.READ, 8, 0, 0) != 40, "the signal");
        assertThat(Exposed.of(memory, HEAP).asSlice(8, size).mismatch(data)).isEqualTo(-1);
        channel.quiet();
        assertThat(flag.get(JAVA_LONG, 0)).isEqualTo(42);
        if (size == 8) {
            assertThat(origin.counter("messages") - messages).isEqualTo(pe == 0 ? 0 : 1);
        }
    }

    private void aRefusalReachesItsOwnChannelOnce() {
        Channel other = origin.transport.openChannel();
        other.put(key(READ_ONLY), 0, pattern(8));
        channel.put(key(HEAP), 0, pattern(8));
        channel.quiet();
        assertThatThrownBy(() -> other.quiet(new int[] {pe})).isInstanceOf(AccessRefusedException.class);
        other.quiet();
    }

    private void atomicsTakeOneMessageAndKeepTheirOrder() {
        MemorySegment heap = Exposed.of(memory, HEAP);
        heap.asSlice(0, 4000).fill((byte) 0);
        long messages = origin.counter("messages");
        double[] values = LongStream.range(0, 500).asDoubleStream().toArray();
        double[] old = new double[500];
        MemorySegment operands = MemorySegment.ofArray(values);
        channel.accumulate(key(HEAP), 0, NumberType.FLOAT64, AccumulateOp.SUM, operands, null);
        channel.accumulate(key(HEAP), 0, NumberType.FLOAT64, AccumulateOp.PROD, operands, MemorySegment.ofArray(old));
        assertThat(old).isEqualTo(values);
        channel.compareSwap(
                key(HEAP),
                0,
                NumberType.FLOAT64,
                operands,
                MemorySegment.ofArray(new double[500]),
                MemorySegment.ofArray(old));
        assertThat(old).startsWith(0, 1, 4, 9).endsWith(499 * 499);
        assertThat(heap.asSlice(0, 32).toArray(JAVA_DOUBLE)).containsExactly(0, 0, 4, 9);
        assertThat(origin.counter("messages") - messages).isEqualTo(pe == 0 ? 0 : 3);
    }

    private void onlyInjectedWritesLackACompletion() {
        Map<String, Long> before = origin.transport.counters();
        for (int i = 0; i < 100; i++) {
            channel.put(key(HEAP), i, pattern(64));
        }
        channel.quiet();
        assertRise(before, 100, 0, 0);
        channel.put(key(HEAP), 0, pattern(20_000));
        channel.put(key(HEAP), 0, pattern(BYTES));
        channel.post(key(HEAP), 0, AtomicOp.ADD, 4, 1);
        channel.getNbi(key(HEAP), 0, pattern(20_000));
        channel.get(key(HEAP), 0, pattern(BYTES));
        channel.quiet();
        assertRise(before, 103, 2, 5);
    }

    private void assertRise(Map<String, Long> before, long writes, long reads, long completions) {
        assertThat(Stream.of("writes", "reads", "completions").map(name -> origin.counter(name) - before.get(name)))
                .containsExactly(writes, reads, completions);
    }

    private void aBufferThatHasEndedIsRefused() {
        MemorySegment room;
        try (Arena arena = Arena.ofShared()) {
            room = arena.allocate(64);
        }
        assertThatThrownBy(() -> channel.getNbi(key(HEAP), 0, room)).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> channel.put(key(HEAP), 0, room)).isInstanceOf(IllegalStateException.class);
        assertThat(channel.atomic(key(HEAP), 0, AtomicOp.READ, 8, 0, 0)).isEqualTo(memory.get(JAVA_LONG, 0));
    }

    private RemoteKey key(long region) {
        return origin.transport.computeKey(pe, region).orElseThrow();
    }

    private MemorySegment pattern(int size) {
        byte[] bytes = new byte[size];
        random.nextBytes(bytes);
        return MemorySegment.ofArray(bytes);
    }

    private interface Access {
        void start(RemoteKey key, long offset);
    }
}
