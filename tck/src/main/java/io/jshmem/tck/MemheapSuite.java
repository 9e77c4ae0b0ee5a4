package io.jshmem.tck;

import static io.jshmem.spi.memheap.OffsetSpace.NO_ROOM;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.mca.Framework;
import io.jshmem.spi.memheap.Allocator;
import io.jshmem.spi.memheap.MemheapComponent;
import io.jshmem.spi.memheap.OffsetSpace;
import io.jshmem.tck.Ledger.Block;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** The rules for an allocator. They use segments from 12 KiB to 64 GiB, not all of them powers of two. */
public abstract class MemheapSuite extends ComponentSuite {
    private static final long PAGE = 4096;
    private static final long[] SEGMENTS = {3 * PAGE, 1 << 20, (5 << 20) + 7 * PAGE, (64L << 30) + PAGE};
    private static final List<Check<Allocator>> CHECKS = List.of(
            new Check<>("MEMHEAP-1", "A block lies within the segment and is aligned.", each(MemheapSuite::placed)),
            new Check<>("MEMHEAP-2", "Live blocks never overlap.", each(MemheapSuite::separate)),
            new Check<>(
                    "MEMHEAP-3",
                    "The same calls give the same offsets, on every PE and in every segment.",
                    each(MemheapSuite::repeatable)),
            new Check<>(
                    "MEMHEAP-4",
                    "Freeing a block straight after allocating it leaves no trace.",
                    each(MemheapSuite::undone)),
            new Check<>("MEMHEAP-5", "Once all is freed, what fitted at first fits again.", each(MemheapSuite::reused)),
            new Check<>(
                    "MEMHEAP-6",
                    "A request that cannot fit gives NO_ROOM and changes nothing.",
                    each(MemheapSuite::tooLarge)),
            new Check<>(
                    "MEMHEAP-7",
                    "Freeing what is not the start of a live block is an IllegalArgumentException.",
                    each(MemheapSuite::badFree)),
            new Check<>("MEMHEAP-8", "A request fits into a new segment of segmentSizeFor.", MemheapSuite::newSegment));

    /** For a test class. */
    protected MemheapSuite() {}

    /** The component to test. */
    protected abstract MemheapComponent component();

    @Override
    final Stream<DynamicTest> tests(Setup setup) {
        return new Subject<>(Framework.MEMHEAP, component(), setup).tests(CHECKS, new int[setup.pes()]);
    }

    private static Consumer<KitPe<Allocator>> each(ObjLongConsumer<KitPe<Allocator>> check) {
        return pe -> {
            for (long size : SEGMENTS) {
                check.accept(pe, size);
            }
        };
    }

    private static void placed(KitPe<Allocator> pe, long size) {
        var _ = new Ledger(pe.module(), size).churn((_, block) -> {
            assertTrue(
                    block.offset() >= 0 && block.offset() <= size - block.size(),
                    () -> block + " is outside a segment of " + size + " bytes");
            assertEquals(0, block.offset() % block.alignment(), () -> "the misalignment of " + block);
        });
    }

    private static void separate(KitPe<Allocator> pe, long size) {
        var _ = new Ledger(pe.module(), size).churn((ledger, block) -> {
            for (Block other : ledger.live()) {
                assertFalse(block.overlaps(other), () -> block + " overlaps " + other);
            }
        });
    }

    private static void repeatable(KitPe<Allocator> pe, long size) {
        List<Long> answers = new Ledger(pe.module(), size).churn();
        assertIterableEquals(pe.gather(answers).getFirst(), answers, "the offsets, beside those of PE 0");
        assertIterableEquals(answers, new Ledger(pe.module(), size).churn(), "the offsets in a second segment");
    }

    private static void undone(KitPe<Allocator> pe, long size) {
        SplittableRandom random = new SplittableRandom(2);
        List<Long> disturbed = new Ledger(pe.module(), size).churn((ledger, _) -> {
            long offset = ledger.space().allocate(1 + random.nextLong(size >> random.nextInt(12)), 8);
            if (offset != NO_ROOM) {
                ledger.space().free(offset);
            }
        });
        assertIterableEquals(new Ledger(pe.module(), size).churn(), disturbed, "the offsets after undone requests");
    }

    private static void reused(KitPe<Allocator> pe, long size) {
        long largest = size;
        while (largest > 1 && pe.module().manage(size).allocate(largest, 1) == NO_ROOM) {
            largest = Long.highestOneBit(largest - 1);
        }
        Ledger ledger = new Ledger(pe.module(), size);
        var _ = ledger.churn();
        ledger.live().forEach(block -> ledger.space().free(block.offset()));
        assertNotEquals(NO_ROOM, ledger.space().allocate(largest, 1), largest + " bytes in an emptied segment");
    }

    private static void tooLarge(KitPe<Allocator> pe, long size) {
        Ledger ledger = new Ledger(pe.module(), size);
        for (long request : new long[] {size + 1, 1L << 62, (1L << 62) + 1, Long.MAX_VALUE}) {
            assertEquals(NO_ROOM, ledger.space().allocate(request, 64), request + " bytes in a segment of " + size);
        }
        assertIterableEquals(new Ledger(pe.module(), size).churn(), ledger.churn(), "the offsets after refusals");
    }

    private static void badFree(KitPe<Allocator> pe, long size) {
        OffsetSpace space = pe.module().manage(size);
        long live = space.allocate(256, 8);
        long freed = space.allocate(256, 8);
        space.free(freed);
        for (long offset : new long[] {freed, live + 1, live + 128, -1, size, Long.MAX_VALUE}) {
            var _ = assertThrows(IllegalArgumentException.class, () -> space.free(offset), "free(" + offset + ")");
        }
        space.free(live);
    }

    private static void newSegment(KitPe<Allocator> pe) {
        for (long size : new long[] {1, PAGE - 1, PAGE, PAGE + 1, 1_000_003, 3 << 20, (5L << 30) + 1}) {
            for (long alignment : new long[] {1, 64, PAGE, 2 << 20}) {
                long segment = Math.ceilDiv(pe.module().segmentSizeFor(size, alignment), PAGE) * PAGE;
                assertNotEquals(
                        NO_ROOM,
                        pe.module().manage(segment).allocate(size, alignment),
                        size + " bytes aligned to " + alignment + " in a new segment of " + segment);
            }
        }
    }
}
