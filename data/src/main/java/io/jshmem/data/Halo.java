package io.jshmem.data;

import io.jshmem.Op;
import io.jshmem.Team;
import io.jshmem.data.HaloExchange.Neighbour;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A plan for keeping copies of other members' elements of a partitioned array. A <i>local array</i> holds this member's
 * run, and then one copy of each distinct foreign index that it wants: its <i>ghosts</i>. It may be longer than {@link
 * #length()}. One halo serves any number of arrays, and belongs to the thread that made it.
 *
 * <p>All members call {@code update} and {@code accumulate}, but each meets only those with which it shares elements.
 * So a bad array fails on its member alone, before anything is sent. Neighbours that make different calls both get a
 * {@link io.jshmem.CollectiveMismatchException}, and their arrays stay as they were.
 */
public final class Halo {
    private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

    /** For each member, the places in its run of the ghosts that it owns. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Plan(int[] slots, int length, List<int[]> requests) {}

    private final Team team;
    private final int[] slots;
    private final int length;
    private final HaloExchange exchange;
    private final Thread thread = Thread.currentThread();
    private boolean destroyed;

    private Halo(Team team, Plan plan, HaloExchange exchange) {
        this.team = team;
        this.slots = plan.slots;
        this.length = plan.length;
        this.exchange = exchange;
    }

    /** Collective. The wanted indices may come in any order, with repeats and with this member's own. */
    public static Halo of(Partition partition, long[] wanted) {
        return create(partition, () -> wanted);
    }

    /** Collective. As {@link #of(Partition, long[])}. */
    public static Halo of(Partition partition, int[] wanted) {
        return create(partition, () -> Arrays.stream(wanted).asLongStream().toArray());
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
                int[] ghostSlots =
                        IntStream.range(firstGhost, firstGhost + ghosts).toArray();
                neighbours.add(new Neighbour(pe, theirRequests.get(pe), ghostSlots));
            }
            firstGhost += ghosts;
        }
        return new Halo(team, plan, new HaloExchange(team, neighbours));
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
        if (ghosts.length > MAX_LENGTH - count) {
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

    /** For each wanted index, its place in a local array. Each call makes a copy. */
    public int[] slots() {
        return slots.clone();
    }

    /** The length of a local array: this member's run and its ghosts. */
    public int length() {
        return length;
    }

    /** All members call it. Copies each owner's elements to their ghosts. */
    public void update(double[] local) {
        exchange(null, HaloElement.DOUBLE, local, local.length);
    }

    /** All members call it. Copies each owner's elements to their ghosts. */
    public void update(long[] local) {
        exchange(null, HaloElement.LONG, local, local.length);
    }

    /** All members call it. Copies each owner's elements to their ghosts. */
    public void update(int[] local) {
        exchange(null, HaloElement.INT, local, local.length);
    }

    /** All members call it. Copies each owner's elements to their ghosts. */
    public void update(float[] local) {
        exchange(null, HaloElement.FLOAT, local, local.length);
    }

    /** All members call it. Combines each element with its ghosts, in the members' order. The ghosts do not change. */
    public void accumulate(Op op, double[] local) {
        exchange(Objects.requireNonNull(op, "op"), HaloElement.DOUBLE, local, local.length);
    }

    /** All members call it. Combines each element with its ghosts, in the members' order. The ghosts do not change. */
    public void accumulate(Op op, long[] local) {
        exchange(Objects.requireNonNull(op, "op"), HaloElement.LONG, local, local.length);
    }

    /** All members call it. Combines each element with its ghosts, in the members' order. The ghosts do not change. */
    public void accumulate(Op op, int[] local) {
        exchange(Objects.requireNonNull(op, "op"), HaloElement.INT, local, local.length);
    }

    /** All members call it. Combines each element with its ghosts, in the members' order. The ghosts do not change. */
    public void accumulate(Op op, float[] local) {
        exchange(Objects.requireNonNull(op, "op"), HaloElement.FLOAT, local, local.length);
    }

    /** Collective. Ends the halo. */
    public void destroy() {
        requireUsable("destroy");
        exchange.destroy();
        destroyed = true;
    }

    private void exchange(@Nullable Op op, HaloElement type, Object local, int localLength) {
        String method = op == null ? "update" : "accumulate";
        requireUsable(method);
        if (localLength < length) {
            throw new IllegalArgumentException(Agreement.who(team) + "Halo." + method + ": the array has " + localLength
                    + " elements, and needs " + length + " with its ghosts. Give it the halo's length().");
        }
        if (op != null && !type.has(op)) {
            throw new IllegalArgumentException(Agreement.who(team) + "Halo.accumulate has no " + op + " for "
                    + type.name().toLowerCase(Locale.ROOT) + "s");
        }
        exchange.run(op, type, local);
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
