package io.jshmem.it.matrix;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Splitting, numbering and destroying teams. */
public final class TeamCases {
    private TeamCases() {}

    static void theWorldHoldsEveryPe(Shmem shmem) {
        assertMembers(shmem, shmem.world(), pesWhere(shmem, _ -> true));
    }

    static void stridedSplitsForwardReversedAndSingle(Shmem shmem) {
        int pes = shmem.nPes();
        int[][] splits = {
            {0, 1, pes},
            {pes - 1, -1, pes},
            {0, 2, (pes + 1) / 2},
            {pes - 1, -3, (pes + 2) / 3},
            {pes / 2, 1, pes - pes / 2},
            {pes / 2, 0, 1},
            {pes - 1, 100, 1}
        };
        for (int[] split : splits) {
            splitAndCheck(shmem, shmem.world(), pesWhere(shmem, _ -> true), split)
                    .ifPresent(Team::destroy);
        }
    }

    static void nestedSplitsCountInTheParent(Shmem shmem) {
        List<Team> lineage = new ArrayList<>();
        Optional<Team> team = Optional.of(shmem.world());
        List<Integer> members = pesWhere(shmem, _ -> true);
        for (int depth = 0; depth < 4 && team.isPresent(); depth++) {
            int size = members.size();
            int[] split = depth % 2 == 0 ? new int[] {size - 1, -1, size} : new int[] {0, 2, (size + 1) / 2};
            team = splitAndCheck(shmem, team.orElseThrow(), members, split);
            team.ifPresent(lineage::add);
            members = select(members, split);
        }
        lineage.reversed().forEach(Team::destroy);
    }

    static void aTeamOutlivesItsParent(Shmem shmem) {
        int pes = shmem.nPes();
        Team parent = shmem.world().splitStrided(pes - 1, -1, pes).orElseThrow();
        Team child = parent.splitStrided(pes - 1, -1, pes).orElseThrow();
        parent.destroy();
        assertMembers(shmem, child, pesWhere(shmem, _ -> true));
        child.destroy();
    }

    static void gridsOfEveryWidth(Shmem shmem) {
        int me = shmem.myPe();
        for (int width : new int[] {1, 2, 3, shmem.nPes(), shmem.nPes() + 5}) {
            var grid = shmem.world().split2d(width);
            assertMembers(shmem, grid.row(), pesWhere(shmem, pe -> pe / width == me / width));
            assertMembers(shmem, grid.column(), pesWhere(shmem, pe -> pe % width == me % width));
            for (int x = 0; x < grid.row().nPes(); x++) {
                assertEquals(x == me % width ? me / width : -1, grid.row().translate(x, grid.column()));
            }
            grid.row().destroy();
            grid.column().destroy();
        }
    }

    /** Siblings take scratch memory at the same time, and differently much of it. */
    static void siblingTeamsSplitAtTheSameTime(Shmem shmem) {
        int me = shmem.myPe();
        var grid = shmem.world().split2d(2);
        Team column = grid.column();
        List<Team> copies = new ArrayList<>();
        for (int i = 0; i < 1 + 2 * (me % 2); i++) {
            copies.add(column.splitStrided(0, 1, column.nPes()).orElseThrow());
        }
        Team all = shmem.world().splitStrided(0, 1, shmem.nPes()).orElseThrow();
        assertMembers(shmem, all, pesWhere(shmem, _ -> true));
        for (Team copy : copies) {
            assertMembers(shmem, copy, pesWhere(shmem, pe -> pe % 2 == me % 2));
            copy.destroy();
        }
        all.destroy();
        column.destroy();
        grid.row().destroy();
    }

    static void theSharedTeamHoldsPesThatAreMapped(Shmem shmem) {
        SymmetricLongs array = shmem.allocateLongs(1);
        List<Integer> members = pesWhere(shmem, pe -> shmem.world().translate(pe, shmem.shared()) >= 0);
        assertMembers(shmem, shmem.shared(), members);
        for (int pe : members) {
            assertTrue(pe == shmem.myPe() || array.on(pe).mapped().isPresent(), "PE " + pe + " is mapped");
        }
        array.free();
    }

    static void syncWaitsForEveryMember(Shmem shmem) throws InterruptedException {
        SymmetricLongs progress = shmem.allocateLongs(1);
        int next = Ring.of(shmem).next();
        for (int round = 1; round <= 12; round++) {
            Thread.sleep(round % shmem.nPes() == shmem.myPe() ? 1 : 0);
            progress.set(0, round);
            shmem.world().sync();
            assertEquals(round, progress.on(next).get(0));
            shmem.barrierAll();
        }
        progress.free();
    }

    static void destroyedTeamsAreReused(Shmem shmem) {
        destroyAndReuse(shmem, 40);
    }

    /** Members change from round to round, so scratch memory comes back in a different state on each PE. */
    static void destroyAndReuse(Shmem shmem, int rounds) {
        for (int round = 0; round < rounds; round++) {
            int start = round % shmem.nPes();
            int size = shmem.nPes() - start;
            Optional<Team> team = shmem.world().splitStrided(start, 1, size);
            assertEquals(shmem.myPe() >= start, team.isPresent());
            if (team.isPresent()) {
                for (int call = 0; call <= round % 3; call++) {
                    assertEquals((long) round * size, team.orElseThrow().allReduce(Op.SUM, (long) round));
                }
                team.orElseThrow().destroy();
            }
        }
    }

    private static Optional<Team> splitAndCheck(Shmem shmem, Team parent, List<Integer> parents, int[] split) {
        List<Integer> members = select(parents, split);
        Optional<Team> team = parent.splitStrided(split[0], split[1], split[2]);
        assertEquals(members.contains(shmem.myPe()), team.isPresent(), members::toString);
        team.ifPresent(present -> assertMembers(shmem, present, members));
        return team;
    }

    private static List<Integer> select(List<Integer> parents, int[] split) {
        return IntStream.range(0, split[2])
                .mapToObj(i -> parents.get(split[0] + split[1] * i))
                .toList();
    }

    private static List<Integer> pesWhere(Shmem shmem, IntPredicate condition) {
        return IntStream.range(0, shmem.nPes()).filter(condition).boxed().toList();
    }

    /** Checks the numbering both ways, and that collectives join these PEs in this order. */
    private static void assertMembers(Shmem shmem, Team team, List<Integer> members) {
        assertEquals(members.size(), team.nPes());
        assertEquals(members.indexOf(shmem.myPe()), team.myPe());
        for (int pe = 0; pe < shmem.nPes(); pe++) {
            assertEquals(members.indexOf(pe), shmem.world().translate(pe, team));
        }
        long sumUpToMe = 0;
        for (int i = 0; i < members.size(); i++) {
            assertEquals(members.get(i), team.translate(i, shmem.world()));
            sumUpToMe += i <= team.myPe() ? members.get(i) + 1 : 0;
        }
        assertEquals(sumUpToMe, team.inclusiveScan(Op.SUM, shmem.myPe() + 1L));
        assertEquals((long) members.getLast(), team.broadcast((long) shmem.myPe(), team.nPes() - 1));
    }
}
