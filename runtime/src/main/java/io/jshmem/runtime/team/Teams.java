package io.jshmem.runtime.team;

import io.jshmem.HeapExhaustedException;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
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
    private final TeamServices services;
    private final TeamState world;
    private final TeamState shared;

    public Teams(Job job, boolean nodesMapped, TeamServices services) {
        this.job = job;
        this.nodesMapped = nodesMapped;
        pool = services.scratch();
        this.services = services;
        world = create(ScratchPool.WORLD_SLOT, "world", Members.all(job), _ -> ScratchPool.WORLD_SLOT);
        int[] near = nodesMapped ? job.neighbours() : new int[] {job.myPe()};
        Members neighbours = Members.of(near, Arrays.binarySearch(near, job.myPe()));
        shared = create(ScratchPool.SHARED_SLOT, "shared", neighbours, _ -> ScratchPool.SHARED_SLOT);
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
        List<Integer> slots = takeTogether(parent, signature, mine.size());
        long offered = 0;
        for (int i = 0; i < slots.size(); i++) {
            offered |= (long) slots.get(i) << (i * Integer.SIZE);
        }
        long[] offers = parent.voting().agreeAndGather(signature, offered);
        List<TeamState> teams = new ArrayList<>();
        for (Triplet triplet : mine) {
            int shift = teams.size() * Integer.SIZE;
            int[] slotOf = IntStream.range(0, triplet.size())
                    .map(i -> (int) (offers[triplet.rank(i)] >>> shift))
                    .toArray();
            int[] pes = IntStream.range(0, triplet.size())
                    .map(i -> parent.members().pe(triplet.rank(i)))
                    .toArray();
            teams.add(child(
                    parent, teams.size(), pes, triplet.indexOf(parent.members().myRank()), slotOf));
        }
        parent.addOffspring();
        return teams;
    }

    /** Makes the team of the members that have our colour, if it is not negative, within a collective on {@code parent}. */
    public Optional<TeamState> split(TeamState parent, int colour, int key) {
        record Entry(int rank, int colour, int key, int slot) {}
        List<Integer> slots = takeTogether(parent, Signature.of("split", 0, 0, 0), colour < 0 ? 0 : 1);
        long[] all = parent.voting()
                .agreeAndGather(Signature.of("split", 1, 0, 0), colour, key, colour < 0 ? 0 : slots.getFirst());
        List<Entry> entries = new ArrayList<>();
        for (int at = 0; at < all.length; at += 3) {
            entries.add(new Entry(entries.size(), (int) all[at], (int) all[at + 1], (int) all[at + 2]));
        }
        Entry own = entries.get(parent.members().myRank());
        Optional<TeamState> team = Optional.empty();
        if (colour >= 0) {
            entries.removeIf(entry -> entry.colour() != colour);
            entries.sort(Comparator.comparingInt(Entry::key));
            int[] pes = entries.stream()
                    .mapToInt(entry -> parent.members().pe(entry.rank()))
                    .toArray();
            int[] slotOf = entries.stream().mapToInt(Entry::slot).toArray();
            team = Optional.of(child(parent, 0, pes, entries.indexOf(own), slotOf));
        }
        parent.addOffspring();
        return team;
    }

    /** Ends a team, within a collective on it. {@code lastRounds} runs once the members have agreed, and gives the result. */
    public <T> T destroy(TeamState team, Supplier<T> lastRounds) {
        team.voting().agree(Signature.of("destroy", 0, 0, 0));
        T result = lastRounds.get();
        team.disband();
        return result;
    }

    /** Takes {@code count} slots, unless some member cannot take its own. */
    private List<Integer> takeTogether(TeamState parent, long signature, int count) {
        List<Integer> slots = new ArrayList<>();
        try {
            String failure =
                    parent.voting().vote(signature, take(count, slots), false).failure();
            if (failure != null) {
                throw new HeapExhaustedException("PE " + job.myPe() + ": cannot make a team: " + failure);
            }
            return slots;
        } catch (RuntimeException e) {
            slots.forEach(pool::giveBack);
            throw e;
        }
    }

    /** {@code index} tells apart the teams that one split gives a PE. */
    private TeamState child(TeamState parent, int index, int[] pes, int myRank, int[] slotOf) {
        Members members = Members.of(pes, myRank);
        long id = Signature.mix(parent.nextOffspringId(), index);
        return create(id, members.describe(), members, rank -> slotOf[rank]);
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

    private TeamState create(long id, String name, Members members, IntUnaryOperator slotOf) {
        Topology topology = new Topology(members, nodesMapped ? job::nodeOf : pe -> pe);
        return new TeamState(id, name, members, topology, slotOf, services);
    }
}
