package io.jshmem.data.cells;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Chooses how many members lie along each axis of a grid. */
public final class Cut {
    /** A block that is empty costs more than any faces. */
    private static final double EMPTY_BLOCKS = 1e4;

    /** Costs that differ by rounding alone are equal. */
    private static final double TOLERANCE = 1 + 1e-12;

    private Cut() {}

    /**
     * The cut with the fewest empty blocks, and then the least area. Of equal ones it cuts earlier axes more, whose faces
     * have longer runs. The nonzero entries of {@code fixed} are kept, and it is empty if they allow no cut.
     */
    public static int[] choose(int[] shape, int[] fixed, int members) {
        int[] divisors =
                IntStream.rangeClosed(1, members).filter(n -> members % n == 0).toArray();
        // For each axis and divisor: the least cost of spreading so many over the axes from there on, and its choice.
        double[][] cost = new double[shape.length + 1][divisors.length];
        int[][] choice = new int[shape.length][divisors.length];
        Arrays.stream(cost).forEach(row -> Arrays.fill(row, Double.POSITIVE_INFINITY));
        cost[shape.length][0] = 0;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            for (int left = 0; left < divisors.length; left++) {
                for (int along : divisors) {
                    if (divisors[left] % along == 0 && (fixed[axis] == 0 || fixed[axis] == along)) {
                        double total = costOf(along, Math.max(1, shape[axis]))
                                + cost[axis + 1][Arrays.binarySearch(divisors, divisors[left] / along)];
                        if (total <= cost[axis][left] * TOLERANCE) {
                            cost[axis][left] = total;
                            choice[axis][left] = along;
                        }
                    }
                }
            }
        }
        if (Double.isInfinite(cost[0][divisors.length - 1])) {
            return new int[0];
        }
        int[] cut = new int[shape.length];
        for (int axis = 0, left = members; axis < shape.length; left /= cut[axis++]) {
            cut[axis] = choice[axis][Arrays.binarySearch(divisors, left)];
        }
        return cut;
    }

    /** The area of an axis's cuts, as a share of all cells. The shares of blocks that are not empty multiply. */
    private static double costOf(int along, int cells) {
        return (along - 1.0) / cells + (along > cells ? EMPTY_BLOCKS * StrictMath.log((double) along / cells) : 0);
    }
}
