package io.jshmem.data;

import io.jshmem.Op;
import io.jshmem.Team;
import io.jshmem.data.HaloExchange.Neighbour;
import io.jshmem.data.cells.Box;
import io.jshmem.data.cells.Element;
import io.jshmem.data.cells.Slots;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * A plan for keeping copies of other members' elements, the <i>ghosts</i>, in a <i>local array</i>. Of a {@link BlockGrid},
 * they lie around this member's block. Of a {@link Partition}, they follow this member's run: one for each distinct foreign
 * index that it wants. A local array may be longer than {@link #length()}. One halo serves any number of arrays, and belongs
 * to the thread that made it.
 *
 * <p>All members call {@code update} and {@code accumulate}, but each meets only those with which it shares elements.
 * So a bad array fails on its member alone, before anything is sent. Neighbours that make different calls both get a
 * {@link io.jshmem.CollectiveMismatchException}, and their arrays stay as they were. The waits ignore interrupts.
 */
public final class Halo {
    /** For each member, the places in its run of the ghosts that it owns. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Plan(int[] slots, int length, List<int[]> requests) {}

    private final Team team;
    private final int[] slots;
    private final int length;
    private final HaloExchange exchange;
    private final Thread thread = Thread.currentThread();
    private boolean destroyed;

    private Halo(Team team, int[] slots, int length, List<Neighbour> neighbours) {
        this.team = team;
        this.slots = slots;
        this.length = length;
        exchange = new HaloExchange(team, neighbours);
    }

    /** Collective. A halo of a grid's faces, edges and corners. Ghosts beyond an edge that is not periodic are left alone. */
    public static Halo of(BlockGrid grid) {
        return create(grid, false);
    }

    /** Collective. As {@link #of(BlockGrid)}, but it leaves edges and corners alone, which a star stencil does not read. */
    public static Halo ofFaces(BlockGrid grid) {
        return create(grid, true);
    }

    /** Collective. The wanted indices may come in any order, with repeats and with this member's own. */
    public static Halo of(Partition partition, long[] wanted) {
        return create(partition, () -> wanted);
    }

    /** Collective. As {@link #of(Partition, long[])}. */
    public static Halo of(Partition partition, int[] wanted) {
        return create(partition, () -> Arrays.stream(wanted).asLongStream().toArray());
    }

    private static Halo create(BlockGrid grid, boolean facesOnly) {
        Agreement call = new Agreement(grid.team(), (facesOnly ? "Halo.ofFaces(" : "Halo.of(") + grid + ")");
        return new Halo(grid.team(), new int[0], grid.length(), call.get(() -> GridGhosts.neighbours(grid, facesOnly)));
    }

    private static Halo create(Partition partition, Supplier<long[]> wanted) {
        Team team = partition.team();
        Agreement call = new Agreement(team, "Halo.of(" + partition + ")");
        Plan plan = call.get(() -> plan(call, partition, wanted.get()));
        List<int[]> theirRequests = team.values(int[].class).allToAll(plan.requests);
        List<Neighbour> neighbours = new ArrayList<>();
        int firstGhost = partition.count();
        for (int pe = 0; pe < theirRequests.size(); pe++) {
            int ghosts = plan.requests.get(pe).length;
            if (ghosts > 0 || theirRequests.get(pe).length > 0) {
                neighbours.add(new Neighbour(pe, new Slots(theirRequests.get(pe)), Box.run(firstGhost, ghosts)));
            }
            firstGhost += ghosts;
        }
        return new Halo(team, plan.slots, plan.length, neighbours);
    }

    private static Plan plan(Agreement call, Partition partition, long[] wanted) {
        long start = partition.start();
        int count = partition.count();
        long[] ghosts = distinct(Arrays.stream(wanted)
                .filter(index -> index < start || index >= start + count)
                .toArray());
        if (ghosts.length > 0 && (ghosts[0] < 0 || ghosts[ghosts.length - 1] >= partition.length())) {
            throw new IndexOutOfBoundsException(call.prefix() + "the wanted index "
                    + ghosts[ghosts[0] < 0 ? 0 : ghosts.length - 1] + " lies outside the partition");
        }
        if (ghosts.length > BlockGrid.MAX_LENGTH - count) {
            throw new IllegalArgumentException(call.prefix() + count + " elements and " + ghosts.length
                    + " ghosts do not fit a Java array. Use more PEs.");
        }
        int[] slots = new int[wanted.length];
        for (int i = 0; i < slots.length; i++) {
            long offset = wanted[i] - start;
            slots[i] = offset >= 0 && offset < count ? (int) offset : count + Arrays.binarySearch(ghosts, wanted[i]);
        }
        List<int[]> requests = new ArrayList<>();
        for (int pe = 0, from = 0; pe < partition.team().nPes(); pe++) {
            int found = Arrays.binarySearch(ghosts, partition.start(pe) + partition.count(pe));
            int to = found < 0 ? ~found : found;
            requests.add(
                    Arrays.stream(ghosts, from, to).mapToInt(partition::offset).toArray());
            from = to;
        }
        return new Plan(slots, count + ghosts.length, requests);
    }

    /** Sorts, and drops repeats. A stream's {@code distinct} would box each index. */
    private static long[] distinct(long[] indices) {
        Arrays.sort(indices);
        int kept = 0;
        for (long index : indices) {
            if (kept == 0 || indices[kept - 1] != index) {
                indices[kept++] = index;
            }
        }
        return Arrays.copyOf(indices, kept);
    }

    /** For each wanted index, its place in a local array. Each call makes a copy. A grid's halo has none. */
    public int[] slots() {
        return slots.clone();
    }

    /** The length of a local array: this member's elements and its ghosts. */
    public int length() {
        return length;
    }

    /** All members call it. Copies each owner's elements to their ghosts. */
    public void update(double[] local) {
        exchange.run(null, checked("update", local, local.length));
    }

    /** All members call it. Copies each owner's elements to their ghosts. */
    public void update(long[] local) {
        exchange.run(null, checked("update", local, local.length));
    }

    /** All members call it. Copies each owner's elements to their ghosts. */
    public void update(int[] local) {
        exchange.run(null, checked("update", local, local.length));
    }

    /** All members call it. Copies each owner's elements to their ghosts. */
    public void update(float[] local) {
        exchange.run(null, checked("update", local, local.length));
    }

    /**
     * All members call it. The first half of an update: it takes the owners' values as they are now, and waits for no other
     * member. Until {@link #end}, leave the ghosts alone; any other call may be made.
     */
    public void begin(double[] local) {
        exchange.begin(checked("begin", local, local.length));
    }

    /** All members call it. As {@link #begin(double[])}. */
    public void begin(long[] local) {
        exchange.begin(checked("begin", local, local.length));
    }

    /** All members call it. As {@link #begin(double[])}. */
    public void begin(int[] local) {
        exchange.begin(checked("begin", local, local.length));
    }

    /** All members call it. As {@link #begin(double[])}. */
    public void begin(float[] local) {
        exchange.begin(checked("begin", local, local.length));
    }

    /** All members call it. The second half of an update: it waits for the neighbours' {@code begin}, and fills the ghosts. */
    public void end() {
        requireUsable("end");
        if (!exchange.hasBegun()) {
            throw new IllegalStateException(Agreement.who(team) + "Halo.end: no update has begun. Call begin first.");
        }
        exchange.end();
    }

    /** All members call it. Combines each element with its ghosts, in the members' order. The ghosts do not change. */
    public void accumulate(Op op, double[] local) {
        accumulate(op, local, local.length);
    }

    /** All members call it. Combines each element with its ghosts, in the members' order. The ghosts do not change. */
    public void accumulate(Op op, long[] local) {
        accumulate(op, local, local.length);
    }

    /** All members call it. Combines each element with its ghosts, in the members' order. The ghosts do not change. */
    public void accumulate(Op op, int[] local) {
        accumulate(op, local, local.length);
    }

    /** All members call it. Combines each element with its ghosts, in the members' order. The ghosts do not change. */
    public void accumulate(Op op, float[] local) {
        accumulate(op, local, local.length);
    }

    /** Collective. Ends the halo. */
    public void destroy() {
        requireUsable("destroy");
        new Agreement(team, "Halo.destroy").run(() -> requireEnded("destroy"));
        exchange.destroy();
        destroyed = true;
    }

    private void accumulate(Op op, Object local, int localLength) {
        if (!Element.of(local).has(Objects.requireNonNull(op, "op"))) {
            throw new IllegalArgumentException(
                    Agreement.who(team) + "Halo.accumulate has no " + op + " for " + Element.of(local) + "s");
        }
        exchange.run(op, checked("accumulate", local, localLength));
    }

    private Object checked(String method, Object local, int localLength) {
        requireUsable(method);
        requireEnded(method);
        if (localLength < length) {
            throw new IllegalArgumentException(Agreement.who(team) + "Halo." + method + ": the array has " + localLength
                    + " elements, and needs " + length + " with its ghosts. Give it the halo's length().");
        }
        return local;
    }

    private void requireEnded(String method) {
        if (exchange.hasBegun()) {
            throw new IllegalStateException(Agreement.who(team) + "Halo." + method
                    + ": an update has begun. Call end first, or use another halo.");
        }
    }

    private void requireUsable(String method) {
        if (!thread.equals(Thread.currentThread())) {
            throw new WrongThreadException(Agreement.who(team) + "Halo." + method + ": the halo belongs to " + thread);
        }
        if (destroyed) {
            throw new IllegalStateException(Agreement.who(team) + "Halo." + method + ": the halo was destroyed");
        }
    }
}
