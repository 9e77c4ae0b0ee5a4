package io.jshmem.data;

import io.jshmem.Team;
import io.jshmem.data.cells.Box;
import io.jshmem.data.cells.Cut;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * A grid of 1 to 8 axes, cut into one block for each member of a team. The axes are in NumPy's order: the last is
 * contiguous. A <i>local array</i> holds this member's block with its <i>ghosts</i> around it, and may be longer than
 * {@link #length()}. A grid is immutable, and all its methods are local.
 *
 * {@snippet :
 * BlockGrid grid = BlockGrid.of(shmem.world(), 512, 512).ghosts(1).periodic(0, 1);
 * double[] u = new double[grid.length()];
 * Halo.ofFaces(grid).update(u);
 * }
 *
 * <p>Blocks may be empty, or thinner than the ghosts. A call that would make any member's local array longer than 2^31 -
 * 9 throws an {@link IllegalArgumentException} on every member.
 */
public final class BlockGrid {
    static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

    private static final int MAX_AXES = 8;

    /** One axis, cut as by {@link Partition#blocks}. A block's number along it is its <i>place</i>. */
    record Axis(int cells, int members, int ghosts, boolean periodic) {
        int start(int place) {
            return place * (cells / members) + Math.min(place, cells % members);
        }

        int count(int place) {
            return cells / members + (place < cells % members ? 1 : 0);
        }

        int placeOf(int cell) {
            int longer = start(cells % members);
            return cell < longer ? cell / count(0) : cells % members + (cell - longer) / (cells / members);
        }
    }

    private final Team team;
    private final List<Axis> axes;
    private final int[] starts;
    private final int[] counts;
    private final int[] strides;
    private final int length;

    private BlockGrid(Team team, String method, List<Axis> axes) {
        this.team = team;
        this.axes = axes;
        double largest = 1;
        for (Axis axis : axes) {
            largest *= Math.max(1, axis.count(0)) + 2.0 * axis.ghosts;
        }
        if (largest > MAX_LENGTH) {
            throw refusal(
                    team,
                    method,
                    "the largest local array of the " + this + " would have " + (long) largest
                            + " elements, and the limit is " + MAX_LENGTH + ". Use more PEs.");
        }
        int[] places = placesOf(team.myPe());
        starts = eachAxis(a -> axes.get(a).start(places[a]));
        counts = eachAxis(a -> axes.get(a).count(places[a]));
        strides = new int[axes.size()];
        int product = 1;
        for (int a = axes.size() - 1; a >= 0; a--) {
            strides[a] = product;
            product *= counts[a] + 2 * axes.get(a).ghosts;
        }
        length = Arrays.stream(counts).anyMatch(count -> count == 0) ? 0 : product;
    }

    /** A grid of this shape, cut so that the blocks' faces are small. It has no ghosts, and no periodic axis. */
    public static BlockGrid of(Team team, int... shape) {
        if (shape.length < 1 || shape.length > MAX_AXES || Arrays.stream(shape).anyMatch(cells -> cells < 0)) {
            throw refusal(
                    team,
                    "of",
                    "the shape " + Arrays.toString(shape) + " must have 1 to " + MAX_AXES + " axes, none negative");
        }
        int[] cut = Cut.choose(shape, new int[shape.length], team.nPes());
        return new BlockGrid(
                team,
                "of",
                IntStream.range(0, shape.length)
                        .mapToObj(a -> new Axis(shape[a], cut[a], 0, false))
                        .toList());
    }

    /** This grid with so many members along each axis. A 0 leaves that axis to jshmem, so (0, 1, 1) gives slabs. */
    public BlockGrid split(int... members) {
        int[] cut = members.length == axes.size() ? Cut.choose(shape(), members, team.nPes()) : new int[0];
        if (cut.length == 0) {
            throw refusal(
                    team,
                    "split",
                    Arrays.toString(members) + " does not fit. Give " + axes.size() + " numbers whose product is "
                            + team.nPes() + ", the team's size; a 0 stands for any.");
        }
        return with("split", (a, axis) -> new Axis(axis.cells, cut[a], axis.ghosts, axis.periodic));
    }

    /** This grid with so many layers of ghosts on both sides: one width for all axes, or one for each. */
    public BlockGrid ghosts(int... widths) {
        if ((widths.length != 1 && widths.length != axes.size())
                || Arrays.stream(widths).anyMatch(w -> w < 0)) {
            throw refusal(
                    team,
                    "ghosts",
                    Arrays.toString(widths) + " must be one width, or one for each of the " + axes.size()
                            + " axes, and none negative");
        }
        return with(
                "ghosts", (a, axis) -> new Axis(axis.cells, axis.members, widths[a % widths.length], axis.periodic));
    }

    /** This grid with just these axes wrapping around. */
    public BlockGrid periodic(int... axes) {
        if (Arrays.stream(axes).anyMatch(a -> a < 0 || a >= counts.length)) {
            throw refusal(team, "periodic", Arrays.toString(axes) + " must be axes from 0 to " + (counts.length - 1));
        }
        return with(
                "periodic",
                (a, axis) -> new Axis(
                        axis.cells,
                        axis.members,
                        axis.ghosts,
                        Arrays.stream(axes).anyMatch(b -> b == a)));
    }

    /** The team whose members hold the blocks. */
    public Team team() {
        return team;
    }

    /** The number of cells along each axis. */
    public int[] shape() {
        return eachAxis(a -> axes.get(a).cells);
    }

    /** The number of members along each axis. */
    public int[] members() {
        return eachAxis(a -> axes.get(a).members);
    }

    /** The first coordinate of this member's block along an axis. */
    public int start(int axis) {
        return starts[checked("start", axis)];
    }

    /** The size of this member's block along an axis. */
    public int count(int axis) {
        return counts[checked("count", axis)];
    }

    /** The length of a local array: the block with its ghosts. It is 0 if the block is empty. */
    public int length() {
        return length;
    }

    /** How far apart in a local array two cells lie that are neighbours along an axis. */
    public int stride(int axis) {
        return strides[checked("stride", axis)];
    }

    /**
     * A cell's place in a local array, by its global coordinates. A ghost's are not wrapped: -1 lies before 0.
     *
     * @throws IndexOutOfBoundsException if it is neither in this member's block nor among its ghosts
     */
    public int index(int... at) {
        requireCell("index", at);
        int index = 0;
        for (int a = 0; a < counts.length; a++) {
            int ghosts = axes.get(a).ghosts;
            long offset = (long) at[a] - starts[a] + ghosts;
            if (offset < 0 || offset >= counts[a] + 2 * ghosts || length == 0) {
                throw outside(
                        "index",
                        at,
                        "this PE's block of " + Arrays.toString(counts) + " cells from " + Arrays.toString(starts)
                                + " on, and its ghosts");
            }
            index += (int) offset * strides[a];
        }
        return index;
    }

    /** The member whose block has a cell. Members are numbered with the last axis running fastest. */
    public int owner(int... at) {
        requireCell("owner", at);
        int owner = 0;
        for (int a = 0; a < counts.length; a++) {
            Axis axis = axes.get(a);
            if (at[a] < 0 || at[a] >= axis.cells) {
                throw outside("owner", at, "the grid " + Arrays.toString(shape()));
            }
            owner = owner * axis.members + axis.placeOf(at[a]);
        }
        return owner;
    }

    /** It is equal on members that agree on the grid. */
    @Override
    public String toString() {
        return "grid " + Arrays.toString(shape()) + " split " + Arrays.toString(members()) + " with the ghosts "
                + Arrays.toString(eachAxis(a -> axes.get(a).ghosts)) + ", periodic along "
                + IntStream.range(0, axes.size())
                        .filter(a -> axes.get(a).periodic)
                        .boxed()
                        .toList();
    }

    List<Axis> axes() {
        return axes;
    }

    /** A member's place along each axis. */
    int[] placesOf(int pe) {
        int[] places = new int[axes.size()];
        for (int a = places.length - 1; a >= 0; pe /= axes.get(a--).members) {
            places[a] = pe % axes.get(a).members;
        }
        return places;
    }

    /** Where in a local array the cells lie that start at these global coordinates. */
    Box localBox(long[] from, long[] sizes) {
        long base = 0;
        for (int a = 0; a < strides.length; a++) {
            base += (from[a] - starts[a] + axes.get(a).ghosts) * strides[a];
        }
        return new Box(base, sizes, Arrays.stream(strides).asLongStream().toArray());
    }

    void requireRoom(String method, String argument, Object local) {
        int found = Array.getLength(Objects.requireNonNull(local, argument));
        if (found < length) {
            throw new IllegalArgumentException(Agreement.who(team) + method + ": " + argument + " has " + found
                    + " elements, and needs " + length + ". Give it the grid's length().");
        }
    }

    private interface AxisChange {
        Axis apply(int number, Axis old);
    }

    private BlockGrid with(String method, AxisChange change) {
        return new BlockGrid(
                team,
                method,
                IntStream.range(0, axes.size())
                        .mapToObj(a -> change.apply(a, axes.get(a)))
                        .toList());
    }

    private int[] eachAxis(IntUnaryOperator value) {
        return IntStream.range(0, axes.size()).map(value).toArray();
    }

    private int checked(String method, int axis) {
        if (axis < 0 || axis >= counts.length) {
            throw new IndexOutOfBoundsException(Agreement.who(team) + "BlockGrid." + method + ": there is no axis "
                    + axis + " among " + counts.length);
        }
        return axis;
    }

    private void requireCell(String method, int[] at) {
        if (at.length != counts.length) {
            throw refusal(
                    team, method, "the cell " + Arrays.toString(at) + " must have " + counts.length + " coordinates");
        }
    }

    private IndexOutOfBoundsException outside(String method, int[] at, String what) {
        return new IndexOutOfBoundsException(Agreement.who(team) + "BlockGrid." + method + ": the cell "
                + Arrays.toString(at) + " lies outside " + what);
    }

    private static IllegalArgumentException refusal(Team team, String method, String reason) {
        return new IllegalArgumentException(Agreement.who(team) + "BlockGrid." + method + ": " + reason);
    }
}
