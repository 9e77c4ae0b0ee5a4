package io.jshmem.it.matrix;

import static io.jshmem.it.matrix.CollectiveBuffers.UNTOUCHED;
import static io.jshmem.it.matrix.CollectiveBuffers.forEveryType;
import static io.jshmem.it.matrix.CollectiveBuffers.onWorldAndHalves;
import static io.jshmem.it.matrix.Values.repeated;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.Team;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/** The collectives that move data. A case with "large" in its name is too dear for a job of very many PEs. */
public final class CollectiveCases {
    private static final int[] SMALL = {0, 1, 5, 67};
    private static final int[] UNEVEN = {0, 3, 0, 5};
    private static final int LARGE = 70_001;

    private CollectiveCases() {}

    static void broadcasts(Shmem shmem) {
        forEveryType(shmem, 67, buffers -> {
            for (int length : SMALL) {
                broadcast(buffers, length, (length + buffers.element().width) % shmem.nPes());
            }
        });
    }

    static void largeBroadcasts(Shmem shmem) {
        onWorldAndHalves(shmem, LARGE, buffers -> {
            broadcast(buffers, 1500, 0);
            broadcast(buffers, LARGE, buffers.team().nPes() - 1);
        });
    }

    /** Long enough for the members of one node to share the work, with a last share that is short. */
    static void largeBroadcastsInShares(Shmem shmem) {
        int length = shmem.nPes() * (1 << 15) + 37;
        SymmetricLongs source = shmem.allocateLongs(length + 2);
        SymmetricLongs dest = shmem.allocateLongs(length + 2);
        for (int root : new int[] {0, shmem.nPes() - 1}) {
            for (SymmetricLongs into : List.of(dest, source)) {
                long[] own = Element.LONGS.pattern(shmem.myPe(), 0, length + 2);
                source.copyFrom(0, own);
                dest.fill(UNTOUCHED);
                long[] expected = into.toArray();
                System.arraycopy(Element.LONGS.pattern(root, 0, length + 2), 1, expected, 1, length);
                shmem.world().broadcast(into.slice(1, length), source.slice(1, length), root);
                assertArrayEquals(expected, into.toArray());
                assertArrayEquals(into.equals(source) ? expected : own, source.toArray());
            }
        }
        source.free();
        dest.free();
    }

    static void scalarBroadcasts(Shmem shmem) {
        Team world = shmem.world();
        for (int root = 0; root < world.nPes(); root += 1 + world.nPes() / 8) {
            assertEquals(Long.MIN_VALUE + root, world.broadcast(Long.MIN_VALUE + world.myPe(), root));
            assertEquals(-0.1 * root, world.broadcast(-0.1 * world.myPe(), root));
        }
    }

    static void collects(Shmem shmem) {
        forEveryType(shmem, 5 * shmem.nPes() + 2, buffers -> {
            collect(buffers, _ -> 0);
            collect(buffers, _ -> 2);
            collect(buffers, pe -> UNEVEN[pe % UNEVEN.length]);
        });
    }

    static void largeCollects(Shmem shmem) {
        onWorldAndHalves(shmem, LARGE, buffers -> {
            int most = (LARGE - 2) / buffers.team().nPes();
            collect(buffers, pe -> pe % 3 == 1 ? 1 : most - pe);
        });
    }

    static void allToAlls(Shmem shmem) {
        forEveryType(shmem, 3 * shmem.nPes(), buffers -> {
            for (int count : new int[] {0, 1, 3}) {
                allToAll(buffers, count);
            }
        });
    }

    static void largeAllToAlls(Shmem shmem) {
        onWorldAndHalves(
                shmem,
                LARGE,
                buffers -> allToAll(buffers, LARGE / buffers.team().nPes()));
    }

    static void stridedAllToAlls(Shmem shmem) {
        forEveryType(shmem, 6 * shmem.nPes() + 1, buffers -> {
            stridedAllToAll(buffers, 3, 2, 2);
            stridedAllToAll(buffers, 1, 3, 1);
            stridedAllToAll(buffers, 2, 1, 0);
        });
    }

    static void largeStridedAllToAlls(Shmem shmem) {
        onWorldAndHalves(shmem, 3 * 70 * shmem.nPes() + 1, buffers -> stridedAllToAll(buffers, 2, 3, 70));
    }

    static void variableAllToAlls(Shmem shmem) {
        forEveryType(shmem, 5 * shmem.nPes() + 2, buffers -> {
            allToAllV(buffers, (_, _) -> 0);
            allToAllV(buffers, (from, to) -> UNEVEN[(3 * from + to + 1) % UNEVEN.length]);
        });
    }

    static void largeVariableAllToAlls(Shmem shmem) {
        onWorldAndHalves(shmem, LARGE, buffers -> {
            int most = (LARGE - 2) / buffers.team().nPes();
            allToAllV(buffers, (from, to) -> (from + 2 * to) % 3 == 1 ? 0 : most - from - to);
        });
    }

    static void aLargeDestIsUntouchedUntilItsOwnerEnters(Shmem shmem) throws InterruptedException {
        Team world = shmem.world();
        int late = world.nPes() - 1;
        for (int count : new int[] {1, 2000}) {
            SymmetricLongs source = shmem.allocateLongs((long) count * world.nPes());
            SymmetricLongs dest = shmem.allocateLongs(source.length());
            source.fill(1);
            Runnable[] collectives = {
                () -> world.broadcast(dest, source, 0),
                () -> world.allToAll(dest, source),
                () -> world.collect(dest, source.slice(0, count)),
                () -> world.allReduce(Op.MAX, dest, source)
            };
            for (Runnable collective : collectives) {
                dest.fill(0);
                Thread.sleep(world.myPe() == late ? 3 : 0);
                assertArrayEquals(new long[count * world.nPes()], dest.toArray());
                collective.run();
                assertArrayEquals(repeated(1, count * world.nPes()), dest.toArray());
            }
            source.free();
            dest.free();
        }
    }

    static void broadcast(CollectiveBuffers buffers, int length, int root) {
        long[] own = buffers.element().pattern(buffers.team().myPe(), length, length);
        buffers.call("broadcast", buffers.destOf(length), buffers.sourceOf(own), root);
        buffers.assertDest(buffers.element().pattern(root, length, length), "broadcast of " + length);
        buffers.assertSource(own, "broadcast");
    }

    static void collect(CollectiveBuffers buffers, IntUnaryOperator lengthOf) {
        Team team = buffers.team();
        int total = 0;
        for (int pe = 0; pe < team.nPes(); pe++) {
            total += lengthOf.applyAsInt(pe);
        }
        long[] expected = repeated(UNTOUCHED, total + 2);
        for (int pe = 0, at = 0; pe < team.nPes(); at += lengthOf.applyAsInt(pe++)) {
            long[] theirs = buffers.element().pattern(pe, total, lengthOf.applyAsInt(pe));
            System.arraycopy(theirs, 0, expected, at, theirs.length);
        }
        long[] own = buffers.element().pattern(team.myPe(), total, lengthOf.applyAsInt(team.myPe()));
        assertEquals((long) total, buffers.call("collect", buffers.destOf(total + 2), buffers.sourceOf(own)));
        buffers.assertDest(expected, "collect of " + total);
    }

    static void allToAll(CollectiveBuffers buffers, int count) {
        IntBinaryOperator counts = (_, _) -> count;
        long[] expected = received(buffers, counts);
        buffers.call("allToAll", buffers.destOf(expected.length), buffers.sourceOf(sent(buffers, counts)));
        buffers.assertDest(expected, "allToAll of " + count);
    }

    private static void stridedAllToAll(CollectiveBuffers buffers, int destStride, int sourceStride, int count) {
        IntBinaryOperator counts = (_, _) -> count;
        long[] expected = spread(received(buffers, counts), destStride);
        Object source = buffers.sourceOf(spread(sent(buffers, counts), sourceStride));
        buffers.call("allToAll", buffers.destOf(expected.length), source, (long) destStride, (long) sourceStride, (long)
                count);
        buffers.assertDest(expected, "allToAll with strides " + destStride + " and " + sourceStride);
    }

    private static void allToAllV(CollectiveBuffers buffers, IntBinaryOperator counts) {
        int me = buffers.team().myPe();
        long[] sentCounts = new long[buffers.team().nPes()];
        long[] receivedCounts = new long[sentCounts.length];
        for (int pe = 0; pe < sentCounts.length; pe++) {
            sentCounts[pe] = counts.applyAsInt(me, pe);
            receivedCounts[pe] = counts.applyAsInt(pe, me);
        }
        long[] expected = withTail(received(buffers, counts));
        Object source = buffers.sourceOf(withTail(sent(buffers, counts)));
        assertArrayEquals(receivedCounts, (long[])
                buffers.call("allToAllV", buffers.destOf(expected.length), source, sentCounts));
        buffers.assertDest(expected, "allToAllV");
    }

    private static long[] sent(CollectiveBuffers buffers, IntBinaryOperator counts) {
        return blocks(buffers, counts, _ -> buffers.team().myPe(), pe -> pe);
    }

    private static long[] received(CollectiveBuffers buffers, IntBinaryOperator counts) {
        return blocks(buffers, counts, pe -> pe, _ -> buffers.team().myPe());
    }

    /** One block for each member, packed in their order. */
    private static long[] blocks(
            CollectiveBuffers buffers, IntBinaryOperator counts, IntUnaryOperator sender, IntUnaryOperator receiver) {
        long[] packed = new long[(int) buffers.dest().length()];
        int at = 0;
        for (int pe = 0; pe < buffers.team().nPes(); pe++) {
            int from = sender.applyAsInt(pe);
            int to = receiver.applyAsInt(pe);
            long[] block = buffers.element().pattern(from, to, counts.applyAsInt(from, to));
            System.arraycopy(block, 0, packed, at, block.length);
            at += block.length;
        }
        return Values.part(packed, 0, at);
    }

    /** No longer than needed: it ends with the last value. */
    private static long[] spread(long[] values, int stride) {
        long[] spread = repeated(UNTOUCHED, Math.max(0, (values.length - 1) * stride + 1));
        for (int i = 0; i < values.length; i++) {
            spread[i * stride] = values[i];
        }
        return spread;
    }

    private static long[] withTail(long[] values) {
        return Values.overlaid(repeated(UNTOUCHED, values.length + 2), 0, values);
    }
}
