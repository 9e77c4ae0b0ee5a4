package io.jshmem.it.matrix;

import static io.jshmem.it.matrix.Values.repeated;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.Cmp;
import io.jshmem.Context;
import io.jshmem.Pending;
import io.jshmem.RemoteLongs;
import io.jshmem.Shmem;
import io.jshmem.Signal;
import io.jshmem.SymmetricLongs;
import io.jshmem.Team;
import java.util.function.Consumer;

/** Contexts, and what fence and quiet promise. */
public final class ContextCases {
    private static final int LENGTH = 600;

    private ContextCases() {}

    static void fenceOrdersDataBeforeAFlag(Shmem shmem) {
        checkFence(shmem, shmem.defaultContext(), shmem::fence);
        try (Context context = shmem.world().newContext()) {
            checkFence(shmem, context, context::fence);
        }
    }

    static void fenceOrdersWritesToOneElement(Shmem shmem) {
        SymmetricLongs array = shmem.allocateLongs(1);
        RemoteLongs next = array.on(Ring.of(shmem).next());
        for (int i = 1; i <= 10; i++) {
            next.put(0, i);
            shmem.fence();
            next.add(0, 100);
            shmem.fence();
        }
        shmem.barrierAll();
        assertEquals(110, array.get(0));
        array.free();
    }

    static void everyKindOfQuietCompletesPutsAndGets(Shmem shmem) {
        int next = Ring.of(shmem).next();
        checkCompletion(shmem, shmem.defaultContext(), _ -> shmem.quiet());
        checkCompletion(shmem, shmem.defaultContext(), Context::quiet);
        checkCompletion(shmem, shmem.world().newContext(), Context::close);
        try (Context context = shmem.world().newContext()) {
            checkCompletion(shmem, context, Context::quiet);
            checkCompletion(shmem, context, same -> same.quiet(next));
            checkCompletion(shmem, context, same -> same.quiet(0, next, next));
            context.quiet(new int[0]);
        }
    }

    /** The flag goes to a third PE, so a fence would not do. */
    static void quietMakesAPutVisibleToEveryone(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        SymmetricLongs data = shmem.allocateLongs(10);
        SymmetricLongs flag = shmem.allocateLongs(1);
        for (int round = 0; round < 10; round++) {
            data.on(ring.next()).put(round, round + 1);
            shmem.quiet();
            flag.on(ring.previous()).add(0, 1);
            flag.waitUntil(0, Cmp.GT, round);
            assertEquals(round + 1, data.on((ring.next() + 1) % ring.size()).get(round));
        }
        data.free();
        flag.free();
    }

    static void aContextNumbersPesAsItsTeamDoes(Shmem shmem) {
        int last = shmem.nPes() - 1;
        assertSame(shmem.world(), shmem.defaultContext().team());
        SymmetricLongs array = shmem.allocateLongs(4);
        Team reversed = shmem.world().splitStrided(last, -1, last + 1).orElseThrow();
        try (Context context = reversed.newContext()) {
            assertSame(reversed, context.team());
            RemoteLongs mirror = array.on(shmem.myPe(), context);
            mirror.put(0, shmem.myPe() + 1);
            mirror.add(1, shmem.myPe() + 1);
            mirror.putSignal(2, new long[] {shmem.myPe() + 1}, Signal.set(array, 3, shmem.myPe() + 1));
            context.quiet(shmem.myPe());
            assertEquals(shmem.myPe() + 1, mirror.get(0));
            shmem.world().sync();
        }
        assertArrayEquals(repeated(last - shmem.myPe() + 1, 4), array.toArray());
        reversed.destroy();
        array.free();
    }

    static void aContextReachesOnlyItsTeam(Shmem shmem) {
        SymmetricLongs array = shmem.allocateLongs(1);
        Team alone = shmem.world().split2d(1).row();
        try (Context context = alone.newContext()) {
            assertThrows(
                    IndexOutOfBoundsException.class, () -> array.on(1, context).put(0, -1));
            assertThrows(IndexOutOfBoundsException.class, () -> context.quiet(1));
            array.on(0, context).put(0, shmem.myPe() + 1);
        }
        shmem.barrierAll();
        assertEquals(shmem.myPe() + 1, array.get(0));
        alone.destroy();
        array.free();
    }

    static void contextsAreLocalAndCanBeMadeWithoutLimit(Shmem shmem) {
        Ring ring = Ring.of(shmem);
        SymmetricLongs count = shmem.allocateLongs(1);
        for (int i = 0; i < 10 + ring.me(); i++) {
            try (Context context = shmem.world().newContext()) {
                count.on(ring.next(), context).add(0, 1);
            }
        }
        shmem.world().sync();
        assertEquals(10 + ring.previous(), count.get(0));
        count.free();
    }

    private static void checkFence(Shmem shmem, Context context, Runnable fence) {
        Ring ring = Ring.of(shmem);
        SymmetricLongs data = shmem.allocateLongs(LENGTH);
        SymmetricLongs flag = shmem.allocateLongs(1);
        for (int round = 1; round <= 8; round++) {
            data.on(ring.next(), context).putNbi(1, repeated(round, LENGTH - 1));
            data.on(ring.next(), context).put(0, round);
            fence.run();
            if (round % 2 == 0) {
                flag.on(ring.next(), context).put(0, round);
            } else {
                flag.on(ring.next(), context).atomicSet(0, round);
            }
            flag.waitUntil(0, Cmp.EQ, round);
            assertArrayEquals(repeated(round, LENGTH), data.toArray());
            context.quiet();
            shmem.world().sync();
        }
        data.free();
        flag.free();
    }

    private static void checkCompletion(Shmem shmem, Context context, Consumer<Context> complete) {
        Ring ring = Ring.of(shmem);
        SymmetricLongs array = shmem.allocateLongs(2 + LENGTH);
        array.set(0, ring.me() + 1);
        array.set(1, 7);
        shmem.barrierAll();

        RemoteLongs next = array.on(ring.next(), context);
        long[] fetched = new long[1];
        next.getNbi(0, fetched);
        Pending<Long> old = next.swapNbi(1, 8);
        next.putNbi(2, repeated(8, LENGTH));
        complete.accept(context);
        assertEquals(ring.next() + 1, fetched[0]);
        assertTrue(old.isDone());
        assertEquals(7, old.get());
        shmem.world().sync();
        assertArrayEquals(repeated(8, 1 + LENGTH), array.slice(1, 1 + LENGTH).toArray());
        array.free();
    }
}
