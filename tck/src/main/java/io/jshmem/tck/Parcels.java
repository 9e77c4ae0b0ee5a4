package io.jshmem.tck;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.spi.spml.Messenger;
import io.jshmem.spi.spml.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The checks on a transport's messenger. A transport without one passes them. */
final class Parcels {
    private static final int LEAST_MAX_BYTES = 4 << 10;
    private static final int THREADS = 3;
    private static final int PARCELS_PER_THREAD = 300;
    private static final int ALWAYS_ACCEPTED = 2;

    /** Time for a parcel that should not come. */
    private static final long LINGER_NANOS = 20_000_000;

    private final KitPe<Transport> pe;
    private final Messenger messenger;
    private final Queue<ByteBuffer> sentToNext = new ConcurrentLinkedQueue<>();

    private Parcels(KitPe<Transport> pe, Messenger messenger) {
        this.pe = pe;
        this.messenger = messenger;
    }

    static Consumer<KitPe<Transport>> check(Consumer<Parcels> body) {
        return pe -> pe.module().messenger().ifPresent(messenger -> body.accept(new Parcels(pe, messenger)));
    }

    void sizes() {
        int most = messenger.maxBytes();
        assertSame(messenger, pe.module().messenger().orElseThrow(), "the result of a second call of messenger()");
        assertTrue(most >= LEAST_MAX_BYTES, "maxBytes() is " + most + ", below " + LEAST_MAX_BYTES);
        assertEquals(1, pe.gather(most).stream().distinct().count(), "the number of different maxBytes()");
        Noise noise = new Noise(20 + pe.number());
        try (Arena arena = Arena.ofConfined()) {
            int longest = Math.min(most, (int) RegionShape.SIZE);
            for (MemorySegment buffer : List.of(arena.allocate(longest + 1), onHeap(longest + 1))) {
                for (int size : new int[] {1, 7, 8, 100, 2049, LEAST_MAX_BYTES, longest / 2, longest - 1, longest}) {
                    MemorySegment parcel = buffer.asSlice(1, size).copyFrom(noise.next(size));
                    send(parcel);
                    parcel.fill((byte) 0);
                }
            }
        }
        awaitAll(true);
    }

    void flood() {
        pe.inParallel(THREADS, thread -> {
            Noise noise = new Noise(30L + (long) THREADS * pe.number() + thread);
            int longest = Math.min(messenger.maxBytes(), 64 << 10);
            for (int i = 0; i < PARCELS_PER_THREAD; i++) {
                send(noise.next(i % 3 == 0 ? longest : 1 + Math.floorMod(noise.nextLong(), 300)));
            }
        });
        awaitAll(true);
    }

    /** Nobody calls progress. */
    void unattended() {
        pe.idleBarrier();
        Noise noise = new Noise(40 + pe.number());
        for (int i = 0; i < ALWAYS_ACCEPTED; i++) {
            MemorySegment parcel = noise.next(i == 0 ? Math.min(messenger.maxBytes(), RegionShape.SIZE) : 8);
            assertTrue(messenger.trySend(pe.next(), parcel), "an idle messenger refused parcel " + (i + 1));
            sentToNext.add(contentsOf(parcel));
        }
        awaitAll(false);
    }

    private void send(MemorySegment parcel) {
        sentToNext.add(contentsOf(parcel));
        // The condition of a wait may be asked again after it has held.
        boolean[] accepted = {false};
        pe.waiter()
                .until(() -> accepted[0] || (accepted[0] = messenger.trySend(pe.next(), parcel)), "room for a parcel");
    }

    private void awaitAll(boolean calling) {
        int before = (pe.number() + pe.count() - 1) % pe.count();
        Collection<ByteBuffer> due = (calling ? pe.gather(sentToNext) : pe.idleGather(sentToNext)).get(before);
        String what = due.size() + " parcels to arrive";
        if (calling) {
            pe.waiter().until(() -> pe.parcels().size() >= due.size(), what);
        } else {
            pe.waiter().idleUntil(() -> pe.parcels().size() >= due.size(), what + " with no further call");
        }
        pe.idleBarrier();
        long start = System.nanoTime();
        pe.waiter().until(() -> System.nanoTime() - start > LINGER_NANOS, "stray parcels");
        List<ByteBuffer> arrived = new ArrayList<>(pe.parcels());
        pe.parcels().clear();
        assertEquals(due.size(), arrived.size(), "the number of parcels that arrived");
        Map<ByteBuffer, Integer> missing = new HashMap<>();
        due.forEach(parcel -> missing.merge(parcel, 1, Integer::sum));
        IntStream.range(0, arrived.size()).forEach(i -> {
            ByteBuffer parcel = arrived.get(i);
            assertTrue(
                    missing.merge(parcel, -1, Integer::sum) >= 0,
                    "arrival " + i + ", of " + parcel.remaining() + " bytes, is not a parcel that was sent");
        });
        pe.barrier();
    }

    static ByteBuffer contentsOf(MemorySegment parcel) {
        return ByteBuffer.wrap(parcel.toArray(JAVA_BYTE));
    }

    private static MemorySegment onHeap(int bytes) {
        return MemorySegment.ofArray(new byte[bytes]);
    }
}
