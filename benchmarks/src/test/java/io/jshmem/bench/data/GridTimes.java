package io.jshmem.bench.data;

import io.jshmem.Shmem;
import io.jshmem.data.BlockGrid;
import io.jshmem.data.Halo;
import io.jshmem.data.Redistribution;
import java.util.Arrays;
import java.util.List;

/** The twin of {@code peer/grids.c}. The arguments choose the tests whose names start so. */
public final class GridTimes {
    private GridTimes() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            Trials trials = new Trials(shmem.world(), List.of(args));
            for (int side : new int[] {32, 128}) {
                faces(trials, "grid_faces_" + side, side);
            }
            for (int side : new int[] {64, 128}) {
                transpose(trials, "grid_transpose_" + side, side);
            }
        });
    }

    private static void faces(Trials trials, String name, int side) {
        if (trials.isChosen(name)) {
            BlockGrid grid = BlockGrid.of(trials.team(), side, side, side)
                    .split(0, 1, 1)
                    .ghosts(1)
                    .periodic(0, 1, 2);
            double[] local = new double[grid.length()];
            Arrays.fill(local, trials.team().myPe());
            Halo halo = Halo.ofFaces(grid);
            trials.report(name, () -> halo.update(local));
            int before = grid.start(0) - 1;
            require(local[grid.index(before, 0, 0)] == grid.owner(Math.floorMod(before, side), 0, 0));
            halo.destroy();
        }
    }

    private static void transpose(Trials trials, String name, int side) {
        if (trials.isChosen(name)) {
            BlockGrid from = BlockGrid.of(trials.team(), side, side, side, 2).split(0, 1, 1, 1);
            BlockGrid to = from.split(1, 0, 1, 1);
            double[] source = new double[from.length()];
            double[] dest = new double[to.length()];
            Arrays.fill(source, 1 + trials.team().myPe());
            Redistribution plan = Redistribution.of(from, to);
            trials.report(name, () -> plan.apply(source, dest));
            require(dest[0] == 1 && dest[dest.length - 1] == trials.team().nPes());
            plan.destroy();
        }
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new IllegalStateException("A cell is wrong");
        }
    }
}
