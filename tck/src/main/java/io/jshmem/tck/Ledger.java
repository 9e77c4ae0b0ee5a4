package io.jshmem.tck;

import static org.junit.jupiter.api.Assertions.fail;

import io.jshmem.spi.memheap.Allocator;
import io.jshmem.spi.memheap.OffsetSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;

/** Drives an allocator's books with seeded requests, and keeps its own list of the live blocks. */
final class Ledger {
    private static final int STEPS = 1500;

    record Block(long offset, long size, long alignment) {
        boolean overlaps(Block other) {
            return offset < other.offset + other.size && other.offset < offset + size;
        }
    }

    private final OffsetSpace space;
    private final long segmentSize;
    private final List<Block> live = new ArrayList<>();
    private final List<Long> answers = new ArrayList<>();
    private final SplittableRandom random = new SplittableRandom(1);

    Ledger(Allocator allocator, long segmentSize) {
        this.space = allocator.manage(segmentSize);
        this.segmentSize = segmentSize;
    }

    OffsetSpace space() {
        return space;
    }

    List<Block> live() {
        return live;
    }

    /** Allocates and frees at random, and returns every answer. {@code onBlock} sees a block before it is listed. */
    List<Long> churn(BiConsumer<Ledger, Block> onBlock) {
        int sizeBits = Long.SIZE - Long.numberOfLeadingZeros(segmentSize) - 2;
        for (int step = 0; step < STEPS; step++) {
            if (!live.isEmpty() && (live.size() > 100 || random.nextInt(5) < 2)) {
                space.free(live.remove(random.nextInt(live.size())).offset());
                continue;
            }
            long size = 1 + random.nextLong(1L << random.nextInt(sizeBits));
            long alignment = 1L << random.nextInt(Math.min(sizeBits, 22));
            long offset = space.allocate(size, alignment);
            answers.add(offset);
            if (offset != OffsetSpace.NO_ROOM) {
                Block block = new Block(offset, size, alignment);
                onBlock.accept(this, block);
                live.add(block);
            }
        }
        if (answers.stream().allMatch(offset -> offset == OffsetSpace.NO_ROOM)) {
            fail("no request fitted into a segment of " + segmentSize + " bytes");
        }
        return answers;
    }

    List<Long> churn() {
        return churn((_, _) -> {});
    }
}
