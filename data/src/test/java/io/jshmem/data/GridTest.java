package io.jshmem.data;

import static io.jshmem.data.Teams.failsOn;
import static io.jshmem.data.Teams.leastGarbage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import io.jshmem.Shmem;
import io.jshmem.Team;
import io.jshmem.data.cells.Box;
import io.jshmem.data.cells.Cut;
import io.jshmem.data.model.GridModel;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GridTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    @Tag("slow")
    void randomGridsAgreeWithASequentialModel(int pes, @TempDir Path folder) {
        Shmem.runThreads(pes, shmem -> GridModel.check(shmem.world(), folder, 40));
    }

    @Test
    void theCutHasSmallFacesAndFewEmptyBlocks() {
        assertThat(Cut.choose(new int[] {64, 64, 64}, new int[3], 2)).containsExactly(2, 1, 1);
        assertThat(Cut.choose(new int[] {64, 64, 64}, new int[3], 12)).containsExactly(3, 2, 2);
        assertThat(Cut.choose(new int[] {64, 64, 64}, new int[] {0, 0, 1}, 1024))
                .containsExactly(32, 32, 1);
        assertThat(Cut.choose(new int[] {10, 1000}, new int[2], 8)).containsExactly(1, 8);
        assertThat(Cut.choose(new int[] {9, 2}, new int[2], 10)).containsExactly(5, 2);
        assertThat(Cut.choose(new int[] {9, 9, 9, 9, 9, 9, 9, 9}, new int[8], 1 << 20))
                .containsExactly(8, 8, 8, 8, 4, 4, 4, 4);
    }

    @Test
    void mistakesAreRefusedAndSettingsReplaceEachOther() {
        Shmem.runThreads(2, shmem -> {
            Team team = shmem.world();
            BlockGrid grid = BlockGrid.of(team, 1, 6).ghosts(5).periodic(1).split(2, 1);
            assertThat(grid.length()).isEqualTo(team.myPe() == 0 ? 11 * 16 : 0);
            assertThat(grid.split(0, 0).ghosts(0).periodic())
                    .hasToString(BlockGrid.of(team, 1, 6).toString());
            for (ThrowingCallable call : List.<ThrowingCallable>of(
                    () -> BlockGrid.of(team),
                    () -> BlockGrid.of(team, new int[9]),
                    () -> BlockGrid.of(team, -1),
                    () -> BlockGrid.of(team, 1 << 16, 1 << 16),
                    () -> BlockGrid.of(team, 1 << 30, 1 << 30, 1 << 30),
                    () -> BlockGrid.of(team, Integer.MAX_VALUE - 7, 1).split(1, 2),
                    () -> grid.ghosts(Integer.MAX_VALUE),
                    () -> grid.ghosts(1, 1, 1),
                    () -> grid.ghosts(-1),
                    () -> grid.split(2),
                    () -> grid.split(1, 1),
                    () -> grid.split(3, 0),
                    () -> grid.split(-1, -2),
                    () -> grid.periodic(2),
                    () -> grid.index(0))) {
                assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining("PE " + team.myPe());
            }
            for (ThrowingCallable call : List.<ThrowingCallable>of(
                    () -> grid.count(2), () -> grid.owner(0, -1), () -> grid.index(0, team.myPe() == 0 ? 11 : 0))) {
                assertThatIndexOutOfBoundsException().isThrownBy(call);
            }
        });
    }

    /** Planning needs no local array. */
    @Test
    void aGridMayHaveMoreThanTwoBillionCellsAndItsPlansFollowTheFaces() {
        Shmem.runThreads(4, shmem -> {
            BlockGrid grid =
                    BlockGrid.of(shmem.world(), 80_000, 90_000).ghosts(1).periodic(0, 1);
            assertThat(grid.owner(79_999, 89_999)).isEqualTo(3);
            Box last = SpreadArray.of(grid, new int[0], false).holdings().apply(3);
            assertThat(last.countBefore(80_000L * 90_000 - 1)).isEqualTo(40_000L * 45_000 - 1);
            long bytes = leastGarbage(1, () -> {
                Halo.of(grid).destroy();
                Redistribution.of(grid, grid.split(1, 4)).destroy();
            });
            assertThat(bytes).isLessThan(20_000_000);
        });
    }

    @Test
    void aRedistributionFailsOnEveryMemberAndStaysUsable() {
        Shmem.runThreads(3, shmem -> {
            Team team = shmem.world();
            boolean odd = team.myPe() == 1;
            BlockGrid rows = BlockGrid.of(team, 3, 3).split(3, 1);
            BlockGrid columns = rows.split(1, 3);
            assertThatIllegalArgumentException().isThrownBy(() -> Redistribution.of(rows, BlockGrid.of(team, 9)));
            failsOn(-1, team, null, "split [1, 3]", () -> Redistribution.of(rows, odd ? rows : columns));

            Redistribution plan = Redistribution.of(rows, columns);
            int[] source = {team.myPe(), team.myPe(), team.myPe()};
            int[] dest = new int[3];
            failsOn(
                    1,
                    team,
                    IllegalArgumentException.class,
                    "one array",
                    () -> plan.apply(source, odd ? source : dest));
            failsOn(
                    1,
                    team,
                    IllegalArgumentException.class,
                    "needs 3",
                    () -> plan.apply(source, odd ? new int[2] : dest));
            failsOn(1, team, NullPointerException.class, "source", () -> plan.apply(odd ? null : source, dest));
            failsOn(
                    -1,
                    team,
                    null,
                    "apply(long[])",
                    odd ? () -> plan.apply(new long[3], new long[3]) : () -> plan.apply(source, dest));
            assertThat(dest).containsOnly(0);
            plan.apply(source, dest);
            assertThat(dest).containsExactly(0, 1, 2);
            plan.destroy();
            assertThatIllegalStateException().isThrownBy(() -> plan.apply(source, dest));
        });
    }

    @Test
    void anUpdateAndARedistributionMakeNoGarbage() {
        Shmem.runThreads(2, shmem -> {
            BlockGrid grid = BlockGrid.of(shmem.world(), 8, 200, 200)
                    .split(2, 1, 1)
                    .ghosts(1)
                    .periodic(0, 1, 2);
            BlockGrid turned = grid.split(1, 2, 1);
            double[] local = new double[grid.length()];
            double[] dest = new double[turned.length()];
            Halo halo = Halo.of(grid);
            Redistribution plan = Redistribution.of(grid, turned);
            // Before the JIT has removed them, a wait and a round make a few small objects.
            assertThat(leastGarbage(50, () -> halo.update(local))).isLessThan(4000);
            assertThat(leastGarbage(50, () -> plan.apply(local, dest))).isLessThan(4000);
        });
    }
}
