package io.jshmem.tck;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.CpuAtomics;
import io.jshmem.spi.spml.NumberType;
import io.jshmem.spi.spml.Transport;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** Every thread of every PE adds to two words of PE 0, in every way that there is. */
final class Contention {
    /** A slow transport does fewer rounds, and so takes no longer than a fast one. */
    private static final Duration SPELL = Duration.ofMillis(150);

    private static final int LEAST_ROUNDS = 10;
    private static final int THREADS = 2;
    private static final List<NumberType> WORDS = List.of(NumberType.INT64, NumberType.INT32);

    private Contention() {}

    static void check(KitPe<Transport> pe, RegionShape shape) {
        List<Exposed> all = Exposed.onAll(pe, shape, pe.module()::register);
        boolean takesPart = pe.number() > 0 || pe.module().reaches(0);
        // A PE that stands by opens a route too, as all must have equally much to clean up.
        Route route = Route.open(pe, all.get(takesPart ? 0 : pe.next()));
        boolean withCpu = pe.number() == 0 && pe.module().coherentWithCpu();
        LongAdder added = new LongAdder();
        pe.barrier();
        if (takesPart) {
            long end = System.nanoTime() + SPELL.toNanos();
            pe.inParallel(THREADS, _ -> {
                for (int round = 0; round < LEAST_ROUNDS || System.nanoTime() - end < 0; round++) {
                    for (NumberType type : WORDS) {
                        addOne(route, type, round % (withCpu ? 6 : 5));
                    }
                    added.increment();
                }
            });
            route.complete();
        }
        long total = pe.gather(added.sum()).stream().mapToLong(Long::longValue).sum();
        if (pe.number() == 0) {
            Exposed own = all.getFirst();
            for (NumberType type : WORDS) {
                long start = type.load(own.model().slice(offsetOf(type), type.width()), 0);
                long now = type.load(own.region().slice(offsetOf(type), type.width()), 0);
                assertEquals((int) total, (int) (now - start), "the additions that reached an " + type + " in " + own);
            }
        }
    }

    private static long offsetOf(NumberType type) {
        return type.width();
    }

    private static void addOne(Route route, NumberType type, int way) {
        long offset = offsetOf(type);
        int width = type.width();
        switch (way) {
            case 0 -> route.atomic(offset, AtomicOp.ADD, width, 1, 0);
            case 1 -> route.channel().post(route.key(), offset, AtomicOp.ADD, width, 1);
            case 2 -> route.channel().atomicNbi(route.key(), offset, AtomicOp.ADD, width, 1, 0, _ -> {});
            case 3 -> {
                MemorySegment one = MemorySegment.ofArray(new byte[width]);
                type.store(one, 0, 1);
                route.channel().accumulate(route.key(), offset, type, AccumulateOp.SUM, one, null);
            }
            case 4 -> {
                // One try, so that a slow PE cannot starve beside a fast one.
                long seen = route.atomic(offset, AtomicOp.READ, width, 0, 0);
                long next = width == 8 ? seen + 1 : (int) (seen + 1);
                if (route.atomic(offset, AtomicOp.COMPARE_SWAP, width, next, seen) != seen) {
                    route.atomic(offset, AtomicOp.ADD, width, 1, 0);
                }
            }
            default -> CpuAtomics.apply(route.target().region().slice(offset, width), 0, AtomicOp.ADD, width, 1, 0);
        }
    }
}
