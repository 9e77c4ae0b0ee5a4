package io.jshmem.it.matrix;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.Access;
import io.jshmem.CollectiveMismatchException;
import io.jshmem.GlobalLock;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricDoubles;
import io.jshmem.SymmetricLongs;
import io.jshmem.Team;
import java.util.regex.Pattern;

/** Members that disagree about a collective: all hear of it, nothing changes, and the team goes on. */
public final class MismatchCases {
    private static final Pattern PE = Pattern.compile("PE \\d+");

    private MismatchCases() {}

    @MinPes(2)
    static void differentCollectivesAreNamed(Shmem shmem) {
        Witness witness = Witness.allocate(shmem, 4);
        Team world = shmem.world();
        for (int odd = 0; odd < shmem.nPes(); odd++) {
            Runnable call = shmem.myPe() == odd ? shmem::barrierAll : () -> shmem.allocateLongs(1024);
            String message =
                    assertThrows(CollectiveMismatchException.class, call::run).getMessage();
            assertTrue(message.contains("barrierAll") && message.contains("allocateLongs"), message);
            assertTrue(message.contains("PE " + odd + " "), message);
            assertTrue(
                    PE.matcher(message)
                                    .results()
                                    .map(found -> found.group())
                                    .distinct()
                                    .count()
                            >= 2,
                    message);
        }
        SymmetricLongs array = witness.array();
        GlobalLock lock = shmem.newLock();
        mismatch(world, world::sync, () -> world.allReduce(Op.SUM, 1L));
        mismatch(
                world,
                () -> world.inclusiveScan(Op.SUM, array, array),
                () -> world.exclusiveScan(Op.SUM, array, array));
        mismatch(world, array::free, shmem::barrierAll);
        mismatch(world, array::free, () -> array.resize(0));
        mismatch(world, shmem::newLock, () -> shmem.allocateLongs(1));
        mismatch(world, lock::free, array::free);
        mismatch(world, () -> shmem.expose(Access.READ_WRITE), shmem::barrierAll);
        mismatch(world, () -> world.split2d(1), () -> world.splitStrided(0, 1, 1));
        lock.lock();
        lock.unlock();
        lock.free();
        witness.assertUnchangedAndFree();
    }

    @MinPes(2)
    static void differentAllocations(Shmem shmem) {
        Witness first = Witness.allocate(shmem, 4);
        Witness second = Witness.allocate(shmem, 4);
        Team world = shmem.world();
        mismatch(world, () -> shmem.allocateLongs(3), () -> shmem.allocateLongs(4));
        mismatch(world, () -> shmem.allocateLongs(0), () -> shmem.allocateLongs(1L << 50));
        mismatch(world, () -> shmem.allocateLongs(3), () -> shmem.allocateDoubles(3));
        mismatch(world, () -> shmem.allocateLongs(3, 64), () -> shmem.allocateLongs(3, 4096));
        mismatch(world, first.array()::free, second.array()::free);
        mismatch(world, () -> first.array().resize(5), () -> first.array().resize(6));
        mismatch(world, () -> shmem.expose(Access.READ_WRITE), () -> shmem.expose(Access.READ_ONLY));

        Ring ring = Ring.of(shmem);
        SymmetricLongs stillSymmetric = shmem.allocateLongs(3);
        stillSymmetric.on(ring.next()).put(2, ring.me() + 1);
        first.assertUnchangedAndFree();
        second.assertUnchangedAndFree();
        assertEquals(ring.previous() + 1, stillSymmetric.get(2));
        stillSymmetric.free();
    }

    @MinPes(2)
    static void differentBuffersTypesSizesRootsOrOps(Shmem shmem) {
        Team world = shmem.world();
        int pes = shmem.nPes();
        for (int length : new int[] {pes, 300 * pes}) {
            Witness witness = Witness.allocate(shmem, 3 * length);
            SymmetricDoubles doubles = shmem.allocateDoubles(length);
            SymmetricLongs a = witness.array().slice(0, length);
            SymmetricLongs b = witness.array().slice(length, length);
            SymmetricLongs c = witness.array().slice(2L * length, length);
            mismatch(world, () -> world.allReduce(Op.SUM, a, b), () -> world.allReduce(Op.SUM, c, b));
            mismatch(world, () -> world.allReduce(Op.SUM, a, b), () -> world.allReduce(Op.SUM, a, c));
            mismatch(world, () -> world.allReduce(Op.SUM, a, b), () -> world.allReduce(Op.SUM, b, a));
            mismatch(world, () -> world.allReduce(Op.SUM, a, b), () -> world.allReduce(Op.MAX, a, b));
            mismatch(world, () -> world.allReduce(Op.SUM, a, a), () -> world.allReduce(Op.SUM, doubles, doubles));
            mismatch(world, () -> world.broadcast(a, b, 0), () -> world.broadcast(a, b, 1));
            mismatch(world, () -> world.broadcast(a, b, 0), () -> world.broadcast(a.slice(0, 1), b.slice(0, 1), 0));
            mismatch(world, () -> world.broadcast(a, b, 0), () -> world.broadcast(a.slice(0, 0), b.slice(0, 0), 0));
            mismatch(world, () -> world.allToAll(a, b), () -> world.allToAll(a, c));
            mismatch(world, () -> world.allToAll(a, b, 1, 1, 1), () -> world.allToAll(a, b, 1, 1, 0));
            mismatch(world, () -> world.collect(a, b.slice(0, 1)), () -> world.collect(a, b.slice(1, 1)));
            long[] ones = Values.repeated(1, pes);
            mismatch(world, () -> world.allToAllV(a, b, ones), () -> world.allToAllV(c, b, ones));
            doubles.free();
            witness.assertUnchangedAndFree();
        }
        mismatch(world, () -> world.allReduce(Op.SUM, 1L), () -> world.allReduce(Op.SUM, 1.0));
        mismatch(world, () -> world.allReduce(Op.MIN, 1L), () -> world.allReduce(Op.MAX, 1L));
        mismatch(world, () -> world.broadcast(1L, 0), () -> world.broadcast(1L, 1));
        mismatch(world, () -> world.splitStrided(0, 1, 2), () -> world.splitStrided(1, -1, 2));
        mismatch(world, () -> world.split2d(1), () -> world.split2d(2));
    }

    @MinPes(2)
    static void aBadArgumentOnOneMemberOnly(Shmem shmem) {
        Team world = shmem.world();
        int pes = shmem.nPes();
        Witness witness = Witness.allocate(shmem, 2 * pes);
        SymmetricLongs a = witness.array().slice(0, pes);
        SymmetricLongs b = witness.array().slice(pes, pes);
        SymmetricLongs freed = shmem.allocateLongs(pes);
        freed.free();
        long[] ones = Values.repeated(1, pes);
        Class<IllegalArgumentException> illegal = IllegalArgumentException.class;

        oneFails(
                world,
                IndexOutOfBoundsException.class,
                () -> world.broadcast(a, b, pes),
                () -> world.broadcast(a, b, 0));
        oneFails(world, IllegalStateException.class, () -> world.allToAll(freed, b), () -> world.allToAll(a, b));
        oneFails(world, IllegalStateException.class, a::free, witness.array()::free);
        oneFails(
                world,
                NullPointerException.class,
                () -> world.allReduce(null, a, b),
                () -> world.allReduce(Op.OR, a, b));
        oneFails(world, illegal, () -> world.allReduce(Op.COMPLEX_PROD, a, b), () -> world.allReduce(Op.SUM, a, b));
        oneFails(world, illegal, () -> shmem.allocateLongs(-1), () -> shmem.allocateLongs(1));
        oneFails(world, illegal, () -> world.split2d(0), () -> world.split2d(1));
        oneFails(world, illegal, () -> world.allToAllV(a, b, new long[0]), () -> world.allToAllV(a, b, ones));
        // Here a member learns that its dest is too short only from the others' lengths.
        oneFails(
                world,
                illegal,
                () -> world.collect(a.slice(0, 1), b.slice(0, 1)),
                () -> world.collect(a, b.slice(0, 1)));
        oneFails(world, illegal, () -> world.allToAllV(a.slice(0, 1), b, ones), () -> world.allToAllV(a, b, ones));
        witness.assertUnchangedAndFree();
    }

    @MinPes(3)
    static void aMismatchStaysWithinItsTeam(Shmem shmem) {
        var grid = shmem.world().split2d(2);
        Team column = grid.column();
        if (shmem.myPe() % 2 == 0) {
            mismatch(column, column::destroy, column::sync);
        }
        assertEquals(column.nPes(), column.allReduce(Op.SUM, 1L));
        column.destroy();
        grid.row().destroy();
    }

    private static void mismatch(Team team, Runnable lastMember, Runnable others) {
        oneFails(team, CollectiveMismatchException.class, lastMember, others);
    }

    private static void oneFails(Team team, Class<? extends Exception> expected, Runnable lastMember, Runnable others) {
        if (team.myPe() == team.nPes() - 1) {
            assertThrows(expected, lastMember::run);
        } else {
            assertThrows(CollectiveMismatchException.class, others::run);
        }
    }
}
