package io.jshmem;

import io.jshmem.runtime.rma.StridedCopy;
import io.jshmem.spi.spml.Blocks;
import java.lang.foreign.MemorySegment;

/** Strided transfers whose two sides overlap. They read all their blocks into a packed copy before they write any. */
final class OverlappingBlocks {
    private OverlappingBlocks() {}

    static void put(Target to, MemorySegment source, Blocks blocks) {
        MemorySegment packed = StridedCopy.pack(source, blocks);
        to.channel().putStrided(to.key(), to.offset(), packed, StridedCopy.fromPacked(blocks));
    }

    static void get(Target from, MemorySegment destination, Blocks blocks) {
        MemorySegment packed = StridedCopy.roomFor(blocks);
        from.channel().getStrided(from.key(), from.offset(), packed, StridedCopy.fromPacked(blocks));
        StridedCopy.unpack(packed, destination, blocks);
    }
}
