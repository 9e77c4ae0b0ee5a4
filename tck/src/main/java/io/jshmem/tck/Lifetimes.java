package io.jshmem.tck;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Region;
import io.jshmem.spi.spml.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** The checks on how long a transport holds on to local memory and to registrations. */
final class Lifetimes {
    private static final long[] SIZES = {8, 1000, 9001, 70_000, 1 << 20};
    private static final int PUTS_IN_A_ROW = 12;
    private static final int WINDOWS_PER_ROUND = 1000;
    private static final int MOST_ROUNDS = 60;
    private static final int STEADY_ROUNDS = 2;
    private static final long PAUSE_NANOS = 50_000_000;

    /** Less than any library keeps for a registration. */
    private static final long LEAKED_BYTES = 32;

    private Lifetimes() {}

    /** Such a source is where a transport spares itself the copy. Puts in a row fill the network's buffers. */
    static void registeredSource(KitPe<Transport> pe) {
        Noise noise = new Noise(15);
        for (RegionShape shape : List.of(RegionShape.HEAP, RegionShape.WINDOW)) {
            Region own = Exposed.onAll(pe, shape, pe.module()::register)
                    .get(pe.number())
                    .region();
            Route route = Route.open(
                    pe, Exposed.onAll(pe, shape, pe.module()::register).get(pe.next()));
            for (long size : SIZES) {
                MemorySegment source = own.slice(0, size);
                MemorySegment data = noise.next(size);
                route.target().model().write(0, data);
                for (int puts : new int[] {1, PUTS_IN_A_ROW}) {
                    source.copyFrom(data);
                    for (int i = 0; i < puts; i++) {
                        route.put(0, source);
                    }
                    source.fill((byte) 0);
                    route.complete();
                    route.target().verify("a put of " + size + " bytes from " + shape + ", which was then cleared");
                }
            }
            pe.cleanUpTogether();
        }
    }

    /** The buffer is a view whose arena closes while its memory lives on, so that a stray access shows and does no harm. */
    static void unregisteredBuffer(Route route) {
        Exposed target = route.target();
        Noise noise = new Noise(16);
        try (Arena lasting = Arena.ofShared()) {
            for (long size : SIZES) {
                MemorySegment memory = lasting.allocate(size);
                MemorySegment data = noise.next(size);
                MemorySegment junk = noise.next(size);
                MemorySegment before = target.expected(0, size);
                memory.copyFrom(data);
                closeUnder(route, memory, junk, view -> {
                    for (int i = 0; i < PUTS_IN_A_ROW; i++) {
                        route.channel().putNbi(route.key(), 0, view);
                    }
                });
                MemorySegment landed = MemorySegment.ofArray(new byte[(int) size]);
                target.region().read(0, landed);
                for (long at = 0; at < size; at++) {
                    byte seen = landed.get(JAVA_BYTE, at);
                    if (seen != data.get(JAVA_BYTE, at) && seen != before.get(JAVA_BYTE, at)) {
                        fail("a putNbi of " + size + " bytes read its source after the arena was closed");
                    }
                }
                target.model().write(0, landed);
                if (closeUnder(route, memory, junk, view -> route.channel().getNbi(route.key(), 0, view))) {
                    assertEquals(-1, memory.mismatch(junk), "where a getNbi wrote after its arena was closed");
                }
            }
        }
    }

    /** Says whether the arena could be closed before quiet: a transport may hold it open. */
    @SuppressWarnings("MustBeClosedChecker") // Closing it early is the point, and its memory is not its own.
    private static boolean closeUnder(
            Route route, MemorySegment memory, MemorySegment junk, Consumer<MemorySegment> start) {
        Arena brief = Arena.ofShared();
        start.accept(memory.reinterpret(brief, null));
        try {
            brief.close();
        } catch (IllegalStateException _) {
            route.complete();
            return false;
        }
        memory.copyFrom(junk);
        try {
            route.complete();
        } catch (IllegalStateException | ComponentException _) {
            // It may refuse to go on. What it had started must still end.
            route.complete();
        }
        return true;
    }

    /** PE 0 acts alone, since the whole process's memory is measured. */
    static void closedRegistrations(KitPe<Transport> pe) {
        pe.idleBarrier();
        long lastId = pe.number() == 0 ? openAndClose(pe) : 0;
        pe.skipRegionIdsUpTo(pe.idleGather(lastId).getFirst());
    }

    private static long openAndClose(KitPe<Transport> pe) {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment memory = arena.allocate(RegionShape.GUARD, RegionShape.GUARD);
            int steady = 0;
            // The JVM's compilers take and free megabytes, but not in every round. A leak shows in all.
            for (int round = 0; steady < STEADY_ROUNDS; round++) {
                assertTrue(round < MOST_ROUNDS, "closed registrations keep their memory, in Java or in native code");
                long before = Malloc.bytesInUse();
                List<WeakReference<MemorySegment>> parts = new ArrayList<>();
                for (int i = 0; i < WINDOWS_PER_ROUND; i++) {
                    MemorySegment part = memory.asSlice(0, memory.byteSize());
                    parts.add(new WeakReference<>(part));
                    pe.module()
                            .register(Region.ofWindow(pe.newRegionId(), List.of(part), true))
                            .close();
                }
                System.gc();
                long after = Malloc.bytesInUse();
                boolean released = Math.abs(after - before) < LEAKED_BYTES * WINDOWS_PER_ROUND
                        && parts.stream().filter(part -> part.get() != null).count() < WINDOWS_PER_ROUND / 2;
                if (released) {
                    steady++;
                } else {
                    LockSupport.parkNanos(PAUSE_NANOS);
                }
            }
            return pe.newRegionId();
        }
    }
}
