package io.jshmem.it.matrix;

import static io.jshmem.it.matrix.Values.repeated;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jshmem.Cmp;
import io.jshmem.Op;
import io.jshmem.RemoteLongs;
import io.jshmem.Shmem;
import io.jshmem.Signal;
import io.jshmem.Stride;
import io.jshmem.SymmetricDoubles;
import io.jshmem.SymmetricLongs;
import io.jshmem.Team;
import java.lang.foreign.MemorySegment;
import java.time.Duration;

/** Arguments that are out of bounds or do not fit: each is refused, no byte moves, and the job goes on. */
public final class BadArgumentCases {
    private static final long[] BAD_INDICES = {-1, 4, Long.MAX_VALUE, Long.MIN_VALUE, 1L << 61, 1L << 32};

    private BadArgumentCases() {}

    /** The slice lies within a larger array, so a missed check would change memory that the case can see. */
    static void anIndexOutsideASlice(Shmem shmem) {
        int next = Ring.of(shmem).next();
        for (Element element : Element.values()) {
            TypedArray whole = element.allocate(shmem, repeated(7, 8));
            TypedArray slice = whole.slice(2, 4);
            Object one = element.box(1);
            for (long i : BAD_INDICES) {
                outOfBounds(
                        () -> slice.call("get", i),
                        () -> slice.call("set", i, one),
                        () -> slice.on(next).call("get", i),
                        () -> slice.on(next).call("put", i, one),
                        () -> slice.on(next).call("put", i, element.javaArray(1)),
                        () -> slice.slice(i, 1));
                if (Element.WITH_ATOMICS.contains(element)) {
                    outOfBounds(
                            () -> slice.on(next).call("atomicGet", i),
                            () -> slice.on(next).call("atomicSet", i, one),
                            () -> slice.on(next).call("add", i, one),
                            () -> slice.on(next).call("swap", i, one),
                            () -> slice.on(next).call("fetchAddNbi", i, one),
                            () -> slice.on(next).call("compareSwap", i, element.box(7), one));
                }
                if (Element.WITH_WAITS.contains(element)) {
                    outOfBounds(
                            () -> slice.on(next).call("xor", i, one),
                            () -> slice.call("test", i, Cmp.NE, one),
                            () -> slice.call("waitUntil", i, Cmp.NE, one),
                            () -> slice.call("waitUntil", i, Cmp.NE, one, Duration.ZERO));
                }
            }
            shmem.barrierAll();
            whole.assertHolds(repeated(7, 8), "after refused calls");
            whole.free();
        }
    }

    static void aRangeThatStartsInsideAndEndsOutside(Shmem shmem) {
        Witness witness = Witness.allocate(shmem, 12);
        SymmetricLongs slice = witness.array().slice(2, 4);
        SymmetricLongs source = witness.array().slice(8, 3);
        RemoteLongs next = slice.on(Ring.of(shmem).next());
        long[] three = {1, 2, 3};
        outOfBounds(
                () -> slice.copyFrom(2, three),
                () -> slice.copyTo(2, three),
                () -> slice.slice(2, 3),
                () -> slice.slice(5, 0),
                () -> slice.slice(1, Long.MAX_VALUE),
                () -> next.put(2, three),
                () -> next.put(2, source),
                () -> next.put(2, MemorySegment.ofArray(three)),
                () -> next.put(5, new long[0]),
                () -> next.putNbi(2, three),
                () -> next.get(2, three),
                () -> next.get(2, source),
                () -> next.getNbi(2, three),
                () -> next.put(0, three, 1, 3),
                () -> next.put(0, three, -1, 1),
                () -> next.get(0, three, 1, 3),
                () -> next.get(2, three, 0, 3),
                () -> next.putStrided(0, three, Stride.elements(2, 1, 3)),
                () -> next.getStrided(0, three, Stride.elements(1, 2, 3)),
                () -> next.putSignal(2, three, Signal.add(source, 0, 1)),
                () -> next.putSignal(0, three, Signal.set(source, 3, 1)),
                () -> next.putSignalNbi(0, three, Signal.add(source, -1, 1)),
                () -> next.accumulate(Op.SUM, 2, three),
                () -> next.fetchAccumulate(Op.MAX, 2, new long[3], three),
                () -> next.compareSwap(2, witness.array().slice(4, 3).toArray(), new long[3], three));
        witness.assertUnchangedAndFree();
        assertArrayEquals(new long[] {1, 2, 3}, three);
    }

    static void aPeOrRootOutsideTheJob(Shmem shmem) {
        Witness witness = Witness.allocate(shmem, 4);
        SymmetricLongs array = witness.array();
        Team world = shmem.world();
        for (int pe : new int[] {-1, shmem.nPes(), Integer.MAX_VALUE}) {
            outOfBounds(
                    () -> array.on(pe).put(0, 1),
                    () -> array.on(pe, shmem.defaultContext()).add(0, 1),
                    () -> shmem.transportTo(pe),
                    () -> shmem.defaultContext().quiet(0, pe),
                    () -> world.translate(pe, world),
                    () -> world.broadcast(array.slice(0, 2), array.slice(2, 2), pe),
                    () -> world.broadcast(1L, pe),
                    () -> world.broadcast(1.0, pe));
        }
        witness.assertUnchangedAndFree();
    }

    static void localBuffersThatDoNotFit(Shmem shmem) {
        Witness witness = Witness.allocate(shmem, 8);
        SymmetricLongs array = witness.array();
        RemoteLongs next = array.on(Ring.of(shmem).next());
        MemorySegment ragged = MemorySegment.ofArray(new long[2]).asSlice(0, 12);
        illegal(
                () -> next.put(0, ragged),
                () -> next.get(0, ragged),
                () -> next.accumulate(Op.AND, 0, ragged),
                () -> next.fetchAccumulate(Op.AND, 0, new long[2], new long[1]),
                () -> next.compareSwap(0, array.slice(0, 1).toArray(), new long[2], new long[2]),
                () -> next.compareSwap(0, array.slice(0, 2).toArray(), new long[2], new long[1]),
                () -> next.get(0, MemorySegment.ofArray(new long[1]).asReadOnly()),
                () -> next.putSignal(0, new long[3], Signal.set(array, 2, 1)),
                () -> array.testAll(Cmp.EQ, new long[7]),
                () -> array.waitUntilAny(Cmp.NE, new long[9]));
        witness.assertUnchangedAndFree();
    }

    static void badStrides(Shmem shmem) {
        Witness witness = Witness.allocate(shmem, 8);
        RemoteLongs next = witness.array().on(Ring.of(shmem).next());
        long[] local = new long[8];
        illegal(
                () -> next.putStrided(0, local, Stride.elements(0, 1, 2)),
                () -> next.putStrided(4, local, Stride.elements(-1, 1, 2)),
                () -> next.getStrided(0, local, Stride.elements(1, 0, 2)),
                () -> next.putStrided(0, local, new Stride(2, 3, 3, 2)),
                () -> next.getStrided(0, local, new Stride(3, 2, 3, 2)),
                () -> next.putStrided(0, local, new Stride(2, 2, -1, 2)),
                () -> next.putStrided(0, local, Stride.elements(1, 1, -1)));
        refusedAsEither(
                () -> next.putStrided(0, new long[2], Stride.elements(1, 1, 3)),
                () -> next.getStrided(0, local, Stride.elements(4, 1, 3)),
                () -> next.putStrided(0, local, Stride.elements(1L << 61, 1, 2)),
                () -> next.putStrided(0, local, Stride.elements(1L << 62, 1, 5)),
                () -> next.getStrided(0, local, Stride.elements(1, Long.MAX_VALUE, 3)));
        witness.assertUnchangedAndFree();
        assertArrayEquals(new long[8], local);
    }

    static void badAllocationsAndSplits(Shmem shmem) {
        Witness witness = Witness.allocate(shmem, 2);
        Team world = shmem.world();
        int pes = shmem.nPes();
        illegal(
                () -> shmem.allocateLongs(-1),
                () -> shmem.allocateLongs(1, 24),
                () -> shmem.allocateLongs(1, 0),
                () -> shmem.allocateBytes(1, -8),
                () -> witness.array().resize(-1),
                () -> world.splitStrided(0, 1, pes + 1),
                () -> world.splitStrided(0, 1, 0),
                () -> world.splitStrided(0, 0, 2),
                () -> world.splitStrided(0, -1, 2),
                () -> world.splitStrided(0, 1 << 30, 5),
                () -> world.split2d(0),
                () -> world.split2d(-1));
        refusedAsEither(() -> world.splitStrided(-1, 1, 1), () -> world.splitStrided(pes, 1, 1));
        witness.assertUnchangedAndFree();
    }

    static void collectiveBuffersThatDoNotFit(Shmem shmem) {
        int pes = shmem.nPes();
        Witness witness = Witness.allocate(shmem, 8 * pes);
        SymmetricLongs all = witness.array();
        SymmetricLongs source = all.slice(0, 2L * pes);
        SymmetricLongs dest = all.slice(4L * pes, 2L * pes);
        SymmetricLongs shorter = dest.slice(0, 2L * pes - 1);
        SymmetricLongs longer = all.slice(4L * pes, 3L * pes);
        SymmetricLongs overlapping = all.slice(1, 2L * pes);
        Team world = shmem.world();
        illegal(
                () -> world.broadcast(shorter, source, 0),
                () -> world.broadcast(longer, source, 0),
                () -> world.broadcast(overlapping, source, 0),
                () -> world.allReduce(Op.SUM, shorter, source),
                () -> world.allReduce(Op.SUM, longer, source),
                () -> world.allReduce(Op.SUM, overlapping, source),
                () -> world.inclusiveScan(Op.SUM, overlapping, source),
                () -> world.exclusiveScan(Op.SUM, shorter, source),
                () -> world.collect(shorter, source.slice(0, 2)),
                () -> world.collect(overlapping, source.slice(0, 2)),
                () -> world.allToAll(longer, source),
                () -> world.allToAll(overlapping, source),
                () -> world.allToAll(dest, source, 0, 1, 1),
                () -> world.allToAll(dest, source, 1, 1, -1),
                () -> world.allToAll(dest, source, 3, 1, 2),
                () -> world.allToAll(dest, source, 1, 3, 2),
                () -> world.allToAll(dest, source, 1L << 62, 1, 2),
                () -> world.allToAllV(dest, source, repeated(1, pes + 1)),
                () -> world.allToAllV(dest, source, repeated(-1, pes)),
                () -> world.allToAllV(longer, source, repeated(3, pes)),
                () -> world.allToAllV(dest, source, repeated(Long.MAX_VALUE, pes)),
                () -> world.allToAllV(shorter, source, repeated(2, pes)));
        if (pes > 1) {
            illegal(() -> world.allToAll(shorter, source.slice(0, shorter.length())));
        }
        witness.assertUnchangedAndFree();
    }

    static void anOpThatTheTypeLacks(Shmem shmem) {
        Team world = shmem.world();
        int next = Ring.of(shmem).next();
        for (Element element : Element.values()) {
            TypedArray array = element.allocate(shmem, repeated(3, 2));
            for (Op op : Op.values()) {
                if (!element.has(op)) {
                    String kind = op.compareTo(Op.AND) < 0 ? "inclusiveScan" : "allReduce";
                    illegal(() -> Calls.call(world, kind, op, array.handle(), array.handle()));
                }
                if ((!element.has(op) || op == Op.COMPLEX_PROD) && Element.WITH_ATOMICS.contains(element)) {
                    illegal(() -> array.on(next).call("accumulate", op, 0L, element.javaArray(1, 2)));
                }
            }
            shmem.barrierAll();
            array.assertHolds(repeated(3, 2), "after refused calls");
            array.free();
        }
        SymmetricDoubles halfAPair = shmem.allocateDoubles(3);
        illegal(
                () -> world.allReduce(Op.COMPLEX_PROD, halfAPair, halfAPair),
                () -> world.allReduce(Op.COMPLEX_PROD, 1.0),
                () -> world.exclusiveScan(Op.COMPLEX_PROD, 1L),
                () -> world.allReduce(Op.XOR, 1.0));
        assertEquals(shmem.nPes(), world.allReduce(Op.SUM, 1L));
        halfAPair.free();
    }

    private static void outOfBounds(Runnable... calls) {
        Witness.assertEachThrows(IndexOutOfBoundsException.class, calls);
    }

    private static void illegal(Runnable... calls) {
        Witness.assertEachThrows(IllegalArgumentException.class, calls);
    }

    /** For calls that are both out of bounds and ill-fitting. */
    private static void refusedAsEither(Runnable... calls) {
        for (Runnable call : calls) {
            RuntimeException refusal = assertThrows(RuntimeException.class, call::run);
            if (!(refusal instanceof IndexOutOfBoundsException || refusal instanceof IllegalArgumentException)) {
                throw refusal;
            }
        }
    }
}
