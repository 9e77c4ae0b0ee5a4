package io.jshmem.data.model;

import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.Team;
import io.jshmem.data.BlockGrid;
import io.jshmem.data.Checkpoint;
import io.jshmem.data.Halo;
import io.jshmem.data.Npy;
import io.jshmem.data.Partition;
import io.jshmem.data.Redistribution;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Compares seeded random grids with a sequential model, which goes through the cells one by one. It needs only jshmem, so
 * that it also runs as a source file between hosts.
 */
public final class GridModel {
    private static final double UNTOUCHED = -1;

    private final Team team;
    private final int seed;
    private final int[] shape;
    private final int[] ghosts;
    private final boolean[] periodic;
    private final BlockGrid grid;

    private GridModel(Team team, int seed, int[] shape, Random random) {
        this.team = team;
        this.seed = seed;
        this.shape = shape;
        ghosts = random.ints(shape.length, 0, shape.length > 3 ? 2 : 4).toArray();
        periodic = new boolean[shape.length];
        int[] wrapping = IntStream.range(0, shape.length)
                .filter(_ -> random.nextBoolean())
                .toArray();
        Arrays.stream(wrapping).forEach(axis -> periodic[axis] = true);
        int[] split = new int[shape.length];
        Arrays.fill(split, 1);
        for (int left = team.nPes(), factor = 2; left > 1; factor++) {
            for (; left % factor == 0; left /= factor) {
                split[random.nextInt(shape.length)] *= factor;
            }
        }
        split[random.nextInt(shape.length)] = 0;
        grid = BlockGrid.of(team, shape).ghosts(ghosts).periodic(wrapping).split(split);
    }

    /** Takes a folder, and the number of grids. */
    public static void main(String[] args) {
        Shmem.run(shmem -> {
            check(shmem.world(), Path.of(args[0]), Integer.parseInt(args[1]));
            if (shmem.myPe() == 0) {
                System.out.println("all agree");
            }
        });
    }

    public static void check(Team team, Path folder, int grids) throws IOException {
        for (int seed = 100 * team.nPes(); seed < 100 * team.nPes() + grids; seed++) {
            Random random = new Random(seed * 7919L);
            int axes = seed % 11 == 0 ? 6 : 1 + seed % 4;
            int[] shape =
                    random.ints(axes, seed % 13 == 0 ? 0 : 1, axes > 3 ? 4 : 9).toArray();
            if (seed % 20 == 1) {
                // Faces of several pieces, and a file of several windows.
                shape = new int[] {5, 90 + random.nextInt(9), 700 + random.nextInt(9)};
            }
            GridModel model = new GridModel(team, seed, shape, random);
            GridModel other = new GridModel(team, seed, shape, random);
            model.checkGeometry();
            model.checkHalo(seed % 3 == 0);
            model.checkRedistribution(other);
            model.checkFiles(other, folder.resolve(seed + ".npy"), folder.resolve("steps" + seed));
        }
    }

    private void checkGeometry() {
        int[] members = grid.members();
        int[] next = {0};
        forEachLocal(at -> {
            require(grid.index(at) == next[0]++, "index");
            require(!isInside(at) || (grid.owner(at) == team.myPe()) == (ghostAxes(at) == 0), "owner");
        });
        require(next[0] == grid.length(), "length");
        for (int axis = shape.length - 1, pe = team.myPe(); axis >= 0; pe /= members[axis--]) {
            int place = pe % members[axis];
            int count = shape[axis] / members[axis] + (place < shape[axis] % members[axis] ? 1 : 0);
            require(grid.count(axis) == count, "count");
            require(
                    shape.length > 1
                            || grid.start(0) == Partition.blocks(team, shape[0]).start(),
                    "start");
        }
    }

    private void checkHalo(boolean facesOnly) {
        Halo halo = facesOnly ? Halo.ofFaces(grid) : Halo.of(grid);
        ToDoubleFunction<int[]> copied = at -> facesOnly && ghostAxes(at) > 1 ? UNTOUCHED : numberOf(at);
        double[] local = block();
        float[] floats = new float[local.length];
        IntStream.range(0, local.length).forEach(i -> floats[i] = (float) local[i]);
        halo.update(floats);
        requireEqual(
                IntStream.range(0, local.length).mapToDouble(i -> floats[i]).toArray(), array(copied), "update");

        halo.begin(local);
        forEachLocal(at -> local[grid.index(at)] = ghostAxes(at) == 0 ? 0.5 : UNTOUCHED);
        halo.end();
        requireEqual(local, array(at -> ghostAxes(at) == 0 ? 0.5 : copied.applyAsDouble(at)), "begin and end");

        // Each copy of a cell adds its own place in its local array.
        double[] sums = new double[Arrays.stream(shape).reduce(1, (a, b) -> a * b)];
        forEachLocal(at -> {
            if (copied.applyAsDouble(at) != UNTOUCHED) {
                sums[(int) numberOf(at)] += grid.index(at);
            }
        });
        team.allReduce(Op.SUM, sums);
        long[] longs =
                Arrays.stream(array(grid::index)).mapToLong(n -> (long) n).toArray();
        halo.accumulate(Op.SUM, longs);
        double[] expected = array(at -> ghostAxes(at) == 0 ? sums[(int) numberOf(at)] : grid.index(at));
        requireEqual(Arrays.stream(longs).asDoubleStream().toArray(), expected, "accumulate");
        halo.destroy();
    }

    private void checkRedistribution(GridModel to) {
        Redistribution plan = Redistribution.of(grid, to.grid);
        double[] dest = to.array(_ -> UNTOUCHED);
        plan.apply(array(at -> ghostAxes(at) == 0 ? numberOf(at) : -2), dest);
        requireEqual(dest, to.block(), "redistribution to the " + to.grid);
        int[] ints =
                Arrays.stream(to.array(_ -> UNTOUCHED)).mapToInt(n -> (int) n).toArray();
        plan.apply(Arrays.stream(block()).mapToInt(n -> (int) n).toArray(), ints);
        requireEqual(Arrays.stream(ints).asDoubleStream().toArray(), dest, "redistribution of ints");
        plan.destroy();
    }

    private void checkFiles(GridModel to, Path file, Path steps) throws IOException {
        Npy.write(file, grid, block());
        ByteBuffer elements =
                ByteBuffer.wrap(Files.readAllBytes(file)).position(128).order(ByteOrder.LITTLE_ENDIAN);
        for (int number = 0; elements.hasRemaining(); number++) {
            require(elements.getDouble() == number, "the file's order");
        }
        require(Arrays.equals(Npy.shape(team, file), shape), "the file's shape");
        double[] read = to.array(_ -> UNTOUCHED);
        Npy.read(file, to.grid, read);
        requireEqual(read, to.block(), "reading into the " + to.grid);
        if (seed % 4 == 1) {
            Checkpoint.in(team, steps).add("a", grid, block()).save(1);
            Arrays.fill(read, UNTOUCHED);
            Checkpoint.in(team, steps).add("a", to.grid, read).restore(1);
            requireEqual(read, to.block(), "restoring into the " + to.grid);
        }
    }

    /** Each of the block's cells holds its number. */
    private double[] block() {
        return array(at -> ghostAxes(at) == 0 ? numberOf(at) : UNTOUCHED);
    }

    /** A local array, with a spare element. */
    private double[] array(ToDoubleFunction<int[]> value) {
        double[] array = new double[grid.length() + 1];
        forEachLocal(at -> array[grid.index(at)] = value.applyAsDouble(at));
        array[grid.length()] = UNTOUCHED;
        return array;
    }

    /** In C's order, wrapped where the axis is periodic. */
    private double numberOf(int[] at) {
        int number = 0;
        for (int axis = 0; axis < shape.length; axis++) {
            if (!periodic[axis] && (at[axis] < 0 || at[axis] >= shape[axis])) {
                return UNTOUCHED;
            }
            number = number * shape[axis] + Math.floorMod(at[axis], shape[axis]);
        }
        return number;
    }

    private boolean isInside(int[] at) {
        int axis = 0;
        while (axis < shape.length && at[axis] >= 0 && at[axis] < shape[axis]) {
            axis++;
        }
        return axis == shape.length;
    }

    private int ghostAxes(int[] at) {
        int outside = 0;
        for (int axis = 0; axis < shape.length; axis++) {
            outside += at[axis] < grid.start(axis) || at[axis] >= grid.start(axis) + grid.count(axis) ? 1 : 0;
        }
        return outside;
    }

    private void forEachLocal(Consumer<int[]> action) {
        if (IntStream.range(0, shape.length).allMatch(axis -> grid.count(axis) > 0)) {
            forEachFrom(0, new int[shape.length], action);
        }
    }

    private void forEachFrom(int axis, int[] at, Consumer<int[]> action) {
        if (axis == shape.length) {
            action.accept(at);
            return;
        }
        int end = grid.start(axis) + grid.count(axis) + ghosts[axis];
        for (at[axis] = grid.start(axis) - ghosts[axis]; at[axis] < end; at[axis]++) {
            forEachFrom(axis + 1, at, action);
        }
    }

    private void requireEqual(double[] found, double[] expected, String what) {
        require(Arrays.equals(found, expected), what + " at " + Arrays.mismatch(found, expected));
    }

    private void require(boolean holds, String what) {
        if (!holds) {
            throw new AssertionError("PE " + team.myPe() + ", seed " + seed + ", " + grid + ": wrong " + what);
        }
    }
}
