package io.jshmem.runtime.team;

import io.jshmem.HeapExhaustedException;
import io.jshmem.runtime.progress.Health;
import io.jshmem.runtime.progress.ProgressLoop;
import io.jshmem.runtime.rma.Streams;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes and ends a PE's teams. */
public final class Teams {
    /** The ranks {@code start + stride * i} of a parent team. */
    public record Triplet(int start, int stride, int size) {
        public int rank(int i) {
            return start + stride * i;
        }

        /** The {@code i} of a parent's rank, or -1. */
        public int indexOf(int rank) {
            int index = stride == 0 ? 0 : (rank - start) / stride;
            return index >= 0 && index < size && rank(index) == rank ? index : -1;
        }
    }

    private final Job job;
    private final boolean nodesMapped;
    private final ScratchPool pool;
    private final Streams streams;
    private final ProgressLoop waits;
    private final Health health;
    private final TeamState world;
    private final TeamState shared;

    public Teams(Job job, boolean nodesMapped, ScratchPool pool, Streams streams, ProgressLoop waits, Health health) {
        this.job = job;
        this.nodesMapped = nodesMapped;
        this.pool = pool;
        this.streams = streams;
        this.waits = waits;
        this.health = health;
        world = create("world", new Members(job.nPes(), job.myPe(), rank -> rank), _ -> ScratchPool.WORLD_SLOT);
        int[] near = nodesMapped ? job.neighbours() : new int[] {job.myPe()};
        Members neighbours = new Members(near.length, Arrays.binarySearch(near, job.myPe()), rank -> near[rank]);
        shared = create("shared", neighbours, _ -> ScratchPool.SHARED_SLOT);
    }

    public TeamState world() {
        return world;
    }

    public TeamState shared() {
        return shared;
    }

    /**
     * Makes the new teams that this PE joins, up to two, within a collective on {@code parent}. Siblings split at the same
     * time and so hold different slots: each member offers its own, and reads its fellows'.
     */
    public List<TeamState> split(TeamState parent, long signature, List<Triplet> mine) {
        List<Integer> slots = new ArrayList<>();
        try {
            String failure = parent.voting()
                    .vote(signature, take(mine.size(), slots), false)
                    .failure();
            if (failure != null) {
                throw new HeapExhaustedException("PE " + job.myPe() + ": cannot make a team: " + failure);
            }
            long offer = 0;
            for (int i = 0; i < slots.size(); i++) {
                offer |= (long) slots.get(i) << (i * Integer.SIZE);
            }
            parent.voting().agreeAndOffer(signature, offer);
        } catch (RuntimeException e) {
            slots.forEach(pool::giveBack);
            throw e;
        }
        List<TeamState> teams = new ArrayList<>();
        for (Triplet triplet : mine) {
            int shift = teams.size() * Integer.SIZE;
            int[] slotOf = Arrays.stream(parent.voting().offersOf(triplet.size(), triplet::rank))
                    .mapToInt(offer -> (int) (offer >>> shift))
                    .toArray();
            int[] pes = IntStream.range(0, triplet.size())
                    .map(i -> parent.members().pe(triplet.rank(i)))
                    .toArray();
            Members members =
                    new Members(pes.length, triplet.indexOf(parent.members().myRank()), rank -> pes[rank]);
            teams.add(create(members.describe(), members, rank -> slotOf[rank]));
        }
        return teams;
    }

    /** Ends a team, within a collective on it. */
    public void destroy(TeamState team) {
        team.voting().agree(Signature.of("destroy", 0, 0, 0));
        team.disband();
    }

    private @Nullable String take(int count, List<Integer> slots) {
        try {
            while (slots.size() < count) {
                slots.add(pool.take());
            }
            return null;
        } catch (ComponentException e) {
            return e.getMessage();
        }
    }

    private TeamState create(String name, Members members, IntUnaryOperator slotOf) {
        Topology topology = new Topology(members, nodesMapped ? job::nodeOf : pe -> pe);
        TeamScratch scratch = new TeamScratch(pool, members, slotOf, streams.internal(), health);
        return new TeamState(name, members, topology, scratch, waits, health);
    }
}
