package io.jshmem.it.matrix;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jshmem.Access;
import io.jshmem.Cmp;
import io.jshmem.Context;
import io.jshmem.Op;
import io.jshmem.RemoteLongs;
import io.jshmem.Shmem;
import io.jshmem.Signal;
import io.jshmem.Stride;
import io.jshmem.SymmetricLongs;
import io.jshmem.Team;
import io.jshmem.Window;
import io.jshmem.it.support.Background;
import io.jshmem.os.NativeAccess;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Calls on what has ended, or at the wrong time: each is refused, no byte moves, and the job goes on. */
public final class BadStateCases {
    private BadStateCases() {}

    static void anArrayAfterFree(Shmem shmem) {
        checkEnd(shmem, shmem.allocateLongs(8), SymmetricLongs::free);
    }

    static void theOldHandleAfterResize(Shmem shmem) {
        SymmetricLongs[] resized = new SymmetricLongs[1];
        checkEnd(shmem, shmem.allocateLongs(8), array -> resized[0] = array.resize(7));
        assertEquals(0, resized[0].get(1));
        resized[0].free();
    }

    static void aWindowAfterFree(Shmem shmem) {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment memory = arena.allocate(ValueLayout.JAVA_LONG, 8);
            Window window = shmem.expose(Access.READ_WRITE, memory);
            illegalState(window.longs()::free, () -> window.longs().resize(4));
            checkEnd(shmem, window.longs(), _ -> window.free());
            illegalState(window::free, () -> window.bytes().get(0));
            assertEquals(-1, memory.mismatch(arena.allocate(ValueLayout.JAVA_LONG, 8)));
        }
    }

    static void aSliceCannotBeFreedOrResized(Shmem shmem) {
        Witness witness = Witness.allocate(shmem, 4);
        for (SymmetricLongs slice :
                List.of(witness.array().slice(1, 2), witness.array().slice(0, 4))) {
            illegalState(slice::free, () -> slice.resize(9));
        }
        witness.assertUnchangedAndFree();
    }

    static void thePredefinedTeamsCannotBeDestroyed(Shmem shmem) {
        illegalState(shmem.world()::destroy, shmem.shared()::destroy);
        assertEquals(shmem.nPes(), shmem.world().allReduce(Op.SUM, 1L));
        assertEquals(shmem.shared().nPes(), shmem.shared().allReduce(Op.SUM, 1L));
    }

    static void aTeamAndItsContextsAfterDestroy(Shmem shmem) {
        Witness witness = Witness.allocate(shmem, 4);
        SymmetricLongs array = witness.array();
        Team team = shmem.world().splitStrided(0, 1, shmem.nPes()).orElseThrow();
        Context context = team.newContext();
        RemoteLongs view = array.on(0, context);
        team.destroy();
        Team successor = shmem.world().splitStrided(0, 1, shmem.nPes()).orElseThrow();
        illegalState(
                team::sync,
                team::destroy,
                team::newContext,
                () -> team.allReduce(Op.SUM, array, array),
                () -> team.broadcast(1L, 0),
                () -> team.split2d(1),
                () -> team.splitStrided(0, 1, 1));
        checkEndOfContext(array, context, view);
        assertEquals(shmem.nPes(), successor.allReduce(Op.SUM, 1L));
        successor.destroy();
        witness.assertUnchangedAndFree();
    }

    static void aContextAfterClose(Shmem shmem) {
        Witness witness = Witness.allocate(shmem, 4);
        Context context = shmem.world().newContext();
        RemoteLongs view = witness.array().on(Ring.of(shmem).next(), context);
        context.close();
        checkEndOfContext(witness.array(), context, view);
        witness.assertUnchangedAndFree();
    }

    /** The peers stay away until one of PE 0's two threads is refused, so the other is still inside by then. */
    @MinPes(2)
    static void twoCollectivesAtOnceOnATeam(Shmem shmem) {
        SymmetricLongs go = shmem.allocateLongs(1);
        if (shmem.myPe() == 0) {
            AtomicInteger refused = new AtomicInteger();
            Background.Work contender = () -> {
                try {
                    assertEquals(shmem.nPes(), shmem.world().allReduce(Op.SUM, 1L));
                } catch (IllegalStateException e) {
                    refused.incrementAndGet();
                    for (int pe = 1; pe < shmem.nPes(); pe++) {
                        go.on(pe).atomicSet(0, 1);
                    }
                }
            };
            List.of(Background.platform(contender), Background.virtual(contender))
                    .forEach(Background::join);
            assertEquals(1, refused.get());
        } else {
            go.waitUntil(0, Cmp.EQ, 1);
            assertEquals(shmem.nPes(), shmem.world().allReduce(Op.SUM, 1L));
        }
        go.free();
    }

    private static void checkEndOfContext(SymmetricLongs array, Context context, RemoteLongs view) {
        illegalState(
                context::quiet,
                context::fence,
                () -> context.quiet(0),
                () -> array.on(0, context).put(0, 1),
                () -> view.put(0, 1),
                () -> view.get(0),
                () -> view.add(0, 1),
                () -> view.put(0, new long[2]));
    }

    /** The witness is allocated afterwards, so that it may take the same memory. */
    private static void checkEnd(Shmem shmem, SymmetricLongs array, Consumer<SymmetricLongs> end) {
        int next = Ring.of(shmem).next();
        SymmetricLongs slice = array.slice(1, 4);
        RemoteLongs view = array.on(next);
        RemoteLongs sliceView = slice.on(next);
        MemorySegment segment = slice.segment();
        Optional<MemorySegment> mapped = view.mapped();
        end.accept(array);

        Witness witness = Witness.allocate(shmem, 8);
        SymmetricLongs live = witness.array();
        if (NativeAccess.isAvailable()) {
            illegalState(
                    () -> segment.fill((byte) 1), () -> mapped.orElse(segment).fill((byte) 1));
        }
        illegalState(
                () -> array.get(0),
                () -> array.set(0, 1),
                () -> slice.fill(1),
                slice::toArray,
                () -> slice.copyFrom(0, new long[1]),
                () -> array.slice(0, 1).set(0, 1),
                () -> array.segment().fill((byte) 1),
                () -> array.test(0, Cmp.EQ, 0),
                () -> array.waitUntil(0, Cmp.EQ, 1),
                () -> slice.waitUntilAll(Cmp.EQ, 1),
                () -> array.on(next).put(0, 1),
                () -> view.get(0),
                () -> view.put(0, 1),
                () -> sliceView.put(0, new long[2]),
                () -> sliceView.getNbi(0, new long[2]),
                () -> view.putStrided(0, new long[2], Stride.elements(2, 1, 2)),
                () -> view.add(0, 1),
                () -> view.swapNbi(0, 1),
                () -> view.accumulate(Op.AND, 0, new long[2]),
                () -> live.on(next).put(0, slice),
                () -> live.on(next).get(0, slice),
                () -> live.on(next).putSignal(0, new long[1], Signal.set(array, 0, 1)),
                () -> shmem.world().allReduce(Op.SUM, live, array),
                () -> shmem.world().broadcast(array, live, 0),
                array::free,
                () -> array.resize(2));
        witness.assertUnchangedAndFree();
    }

    private static void illegalState(Runnable... calls) {
        Witness.assertEachThrows(IllegalStateException.class, calls);
    }
}
