package io.jshmem.it.matrix;

import static io.jshmem.it.matrix.CollectiveBuffers.forEveryType;
import static io.jshmem.it.matrix.CollectiveBuffers.onWorldAndHalves;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricDoubles;
import io.jshmem.Team;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** Reductions and scans. Those with "everyOp" or "large" in their names suit a job of at most 7 PEs. */
public final class ReductionCases {
    private static final List<String> KINDS = List.of("allReduce", "inclusiveScan", "exclusiveScan");
    private static final int LARGE = 40_002;

    private ReductionCases() {}

    static void everyOpOnEveryType(Shmem shmem) {
        forEveryType(shmem, 302, buffers -> {
            int turn = 0;
            for (Op op : Op.values()) {
                if (buffers.element().has(op)) {
                    for (String kind : KINDS) {
                        boolean inPlace = turn++ % 2 == 0;
                        reduce(buffers, kind, op, 2, inPlace);
                        reduce(buffers, kind, op, op == Op.COMPLEX_PROD ? 302 : 301, !inPlace);
                    }
                }
            }
        });
    }

    /** The lengths lie on both sides of a cache line, and of one element for each member. */
    static void sumsOfManyLengths(Shmem shmem) {
        onWorldAndHalves(shmem, 17, buffers -> {
            for (int length : new int[] {0, 1, 3, 6, 7, 8, 9, 17}) {
                for (String kind : KINDS) {
                    reduce(buffers, kind, Op.SUM, length, length % 3 == 0);
                }
            }
        });
    }

    static void largeReductionsAndScans(Shmem shmem) {
        onWorldAndHalves(shmem, LARGE, buffers -> {
            for (String kind : KINDS) {
                reduce(buffers, kind, Op.SUM, LARGE - 1, false);
                reduce(buffers, kind, buffers.element().isFloating() ? Op.COMPLEX_PROD : Op.MIN, LARGE, true);
            }
        });
    }

    static void everyOpOnScalars(Shmem shmem) {
        Team world = shmem.world();
        for (Element element : List.of(Element.LONGS, Element.DOUBLES)) {
            for (Op op : Op.values()) {
                if (element.has(op) && op != Op.COMPLEX_PROD) {
                    Object own = element.box(element.operands(op, world.myPe(), 1, 1)[0]);
                    for (String kind : KINDS) {
                        long result = Element.unbox(Calls.call(world, kind, op, own));
                        assertEquals(expected(world, element, kind, op, 1)[0], result, element + " " + kind + " " + op);
                    }
                }
            }
        }
    }

    static void floatingPointIdentitiesAndFractions(Shmem shmem) {
        Team world = shmem.world();
        boolean first = world.myPe() == 0;
        assertEquals(first ? Double.POSITIVE_INFINITY : 0.5, world.exclusiveScan(Op.MIN, 0.5));
        assertEquals(first ? Double.NEGATIVE_INFINITY : -0.5, world.exclusiveScan(Op.MAX, -0.5));
        assertEquals(0.25 * world.nPes(), world.allReduce(Op.SUM, 0.25));
        assertTrue(Double.isNaN(world.allReduce(Op.SUM, first ? Double.NaN : 1.0)));
    }

    static void roundedSumsHaveTheSameBitsEverywhereAndEveryTime(Shmem shmem) {
        Team world = shmem.world();
        for (int length : new int[] {1, 5, 3001}) {
            SymmetricDoubles source = shmem.allocateDoubles(length);
            SymmetricDoubles dest = shmem.allocateDoubles(length);
            SplittableRandom random = new SplittableRandom(world.myPe());
            for (int i = 0; i < length; i++) {
                source.set(i, Math.scalb(random.nextDouble(-1, 1), random.nextInt(30)));
            }
            world.allReduce(Op.SUM, dest, source);
            double[] first = dest.toArray();
            double scalar = world.allReduce(Op.SUM, source.get(0));
            assertEquals(world.broadcast(scalar, 0), scalar);
            assertEquals(world.broadcast((long) Arrays.hashCode(first), 0), Arrays.hashCode(first));
            for (int repeat = 0; repeat < 3; repeat++) {
                LockSupport.parkNanos(random.nextInt(500_000));
                world.allReduce(Op.SUM, dest, source);
                assertArrayEquals(first, dest.toArray(), "with the members arriving in another order");
                assertEquals(scalar, world.allReduce(Op.SUM, source.get(0)));
            }
            source.free();
            dest.free();
        }
    }

    static void reduce(CollectiveBuffers buffers, String kind, Op op, int length, boolean inPlace) {
        Element element = buffers.element();
        long[] own = element.operands(op, buffers.team().myPe(), length, length);
        String what = kind + " " + op + " of " + length + (inPlace ? " in place" : "");
        Object dest = buffers.destOf(length);
        if (inPlace) {
            new TypedArray(element, dest).write(own);
            buffers.call(kind, op, dest, dest);
        } else {
            buffers.call(kind, op, dest, buffers.sourceOf(own));
            buffers.assertSource(own, what);
        }
        buffers.assertDest(expected(buffers.team(), element, kind, op, length), what);
    }

    private static long[] expected(Team team, Element element, String kind, Op op, int length) {
        int contributors = switch (kind) {
            case "allReduce" -> team.nPes();
            case "inclusiveScan" -> team.myPe() + 1;
            default -> team.myPe();
        };
        long[] result = element.identity(op, length);
        for (int pe = 0; pe < contributors; pe++) {
            result = element.combine(op, result, element.operands(op, pe, length, length));
        }
        return result;
    }
}
