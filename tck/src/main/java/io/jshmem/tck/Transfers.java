package io.jshmem.tck;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Blocks;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.NumberType;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spi.spml.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The checks on a transport's transfers, rights and keys that a single-copy module does not share. */
final class Transfers {
    private static final long[] PIECES = {0, 1, 7, 64, 1000, 9001, 300_001, 8, 8, 8, 70_001, 3};
    private static final List<Blocks> STRIDES = List.of(
            new Blocks(16, 8, 8, 20),
            new Blocks(7, 11, 3, 15),
            new Blocks(5, 5, 5, 9),
            new Blocks(20_011, 10_007, 9001, 4),
            new Blocks(8, 8, 8, 0));

    private Transfers() {}

    private static MemorySegment onHeap(MemorySegment contents) {
        return MemorySegment.ofArray(new byte[(int) contents.byteSize()]).copyFrom(contents);
    }

    static void nonBlocking(Route route) {
        Exposed target = route.target();
        Channel channel = route.channel();
        Noise noise = new Noise(5);
        long total = 0;
        for (long piece : PIECES) {
            total += piece;
        }
        try (Arena arena = Arena.ofConfined()) {
            for (MemorySegment buffer : List.of(arena.allocate(total), onHeap(noise.next(total)))) {
                Runnable quiet = buffer.isNative() ? channel::quiet : () -> channel.quiet(new int[] {target.owner()});
                MemorySegment data = noise.next(total);
                buffer.copyFrom(data);
                target.model().write(3, data);
                long at = 0;
                for (long piece : PIECES) {
                    channel.putNbi(route.key(), 3 + at, buffer.asSlice(at, piece));
                    at += piece;
                }
                quiet.run();
                target.verify("putNbi and quiet");
                buffer.fill((byte) 0);
                at = 0;
                for (long piece : PIECES) {
                    channel.getNbi(route.key(), 3 + at, buffer.asSlice(at, piece));
                    at += piece;
                }
                quiet.run();
                target.assertSame(data, buffer, "the buffer after getNbi and quiet");
            }
        }
    }

    static void strided(Route route) {
        Exposed target = route.target();
        Noise noise = new Noise(6);
        for (Blocks blocks : STRIDES) {
            long span = blocks.count() == 0 ? 0 : (blocks.count() - 1) * blocks.localStride() + blocks.length();
            MemorySegment source = onHeap(noise.next(span));
            MemorySegment destination = onHeap(noise.next(span));
            MemorySegment expected = onHeap(destination);
            for (long i = 0; i < blocks.count(); i++) {
                MemorySegment block = source.asSlice(i * blocks.localStride(), blocks.length());
                target.model().write(1 + i * blocks.remoteStride(), block);
                expected.asSlice(i * blocks.localStride()).copyFrom(block);
            }
            route.channel().putStrided(route.key(), 1, source, blocks);
            source.fill((byte) 0);
            route.complete();
            target.verify("putStrided of " + blocks);
            route.channel().getStrided(route.key(), 1, destination, blocks);
            target.assertSame(expected, destination, "the buffer after getStrided of " + blocks);
        }
    }

    static void outOfRange(Route route) {
        Copies.outOfRange(route);
        Channel channel = route.channel();
        RemoteKey key = route.key();
        MemorySegment word = onHeap(new Noise(7).next(Long.BYTES));
        for (long offset : new long[] {route.target().region().byteSize(), -8, Long.MAX_VALUE - 7}) {
            String where = " at offset " + offset;
            Copies.refused(route, "putNbi" + where, () -> channel.putNbi(key, offset, word));
            Copies.refused(route, "getNbi" + where, () -> channel.getNbi(key, offset, word));
            Copies.refused(route, "an atomic read" + where, () -> route.atomic(offset, AtomicOp.READ, 4, 0, 0));
            Copies.refused(route, "an atomic add" + where, () -> route.atomic(offset, AtomicOp.ADD, 8, 1, 0));
            Copies.refused(route, "post" + where, () -> channel.post(key, offset, AtomicOp.XOR, 8, 1));
            Copies.refused(
                    route, "atomicNbi" + where, () -> channel.atomicNbi(key, offset, AtomicOp.ADD, 8, 1, 0, _ -> {}));
        }
    }

    static void readOnly(Route route) {
        Copies.readOnly(route);
        Channel channel = route.channel();
        RemoteKey key = route.key();
        long present = route.peek(8, 8);
        assertEquals(present, route.atomic(8, AtomicOp.READ, 8, 0, 0), "an atomic read of " + route.target());
        for (AtomicOp op : AtomicOp.values()) {
            if (op != AtomicOp.READ) {
                Copies.refused(route, "the atomic " + op, () -> route.atomic(8, op, 8, ~present, present));
            }
        }
        MemorySegment words = onHeap(new Noise(8).next(16));
        Copies.refused(route, "putNbi", () -> channel.putNbi(key, 8, words));
        Copies.refused(route, "post", () -> channel.post(key, 8, AtomicOp.ADD, 8, 1));
        Copies.refused(route, "putStrided", () -> channel.putStrided(key, 8, words, new Blocks(16, 8, 8, 2)));
        Copies.refused(route, "putSignal", () -> channel.putSignal(key, 8, words, key, 32, AtomicOp.ADD, 1));
        Copies.refused(
                route, "accumulate", () -> channel.accumulate(key, 8, NumberType.INT64, AccumulateOp.SUM, words, null));
    }

    static void keys(KitPe<Transport> pe) {
        for (RegionShape shape : List.of(RegionShape.HEAP, RegionShape.PARTS, RegionShape.EMPTY)) {
            List<Exposed> all = Exposed.onAll(pe, shape, pe.module()::register);
            Copies.keys(
                    all.get(pe.next()),
                    key -> pe.module().unpackKey(pe.next(), key).close());
            pe.defer(all.get(pe.number()).registration()::close);
        }
    }

    static void mapped(Route route) {
        Exposed target = route.target();
        route.key().mapped().ifPresent(mapped -> {
            assertEquals(target.region().byteSize(), mapped.byteSize(), "the size of the mapping of " + target);
            target.assertSame(target.expected(0, mapped.byteSize()), mapped, "the mapping");
            if (target.region().writable()) {
                MemorySegment data = new Noise(9).next(mapped.byteSize());
                target.model().write(0, data);
                mapped.copyFrom(data);
                target.verify("a store through the mapping");
            }
        });
    }
}
