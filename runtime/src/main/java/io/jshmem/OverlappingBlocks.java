package io.jshmem;

import io.jshmem.spi.spml.Blocks;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Strided transfers whose two sides overlap. They read all their blocks into a packed copy before they write any. */
final class OverlappingBlocks {
    private OverlappingBlocks() {}

    static void put(Target to, MemorySegment source, Blocks blocks) {
        long length = blocks.length();
        MemorySegment packed = roomFor(blocks);
        for (long block = 0; block < blocks.count(); block++) {
            MemorySegment.copy(source, block * blocks.localStride(), packed, block * length, length);
        }
        to.channel().putStrided(to.key(), to.offset(), packed, fromPacked(blocks));
    }

    static void get(Target from, MemorySegment destination, Blocks blocks) {
        long length = blocks.length();
        MemorySegment packed = roomFor(blocks);
        from.channel().getStrided(from.key(), from.offset(), packed, fromPacked(blocks));
        for (long block = 0; block < blocks.count(); block++) {
            MemorySegment.copy(packed, block * length, destination, block * blocks.localStride(), length);
        }
    }

    private static MemorySegment roomFor(Blocks blocks) {
        return Arena.ofAuto().allocate(blocks.length() * blocks.count(), Long.BYTES);
    }

    private static Blocks fromPacked(Blocks blocks) {
        return new Blocks(blocks.remoteStride(), blocks.length(), blocks.length(), blocks.count());
    }
}
