package io.jshmem.data;

import io.jshmem.Team;
import java.util.List;

/** The indices from 0 to {@code length() - 1}, as one run for each member of a team, in order. Runs may be empty. */
public final class Partition {
    private final Team team;
    private final int me;

    /** Where each member's run starts, and then the length. */
    private final long[] starts;

    private Partition(Team team, long[] starts) {
        this.team = team;
        this.me = team.myPe();
        this.starts = starts;
    }

    /** Local. Runs of equal size, but that the first {@code length % nPes} members hold one more. */
    public static Partition blocks(Team team, long length) {
        if (length < 0) {
            throw new IllegalArgumentException(
                    Agreement.who(team) + "Partition.blocks: the length must be 0 or more, not " + length);
        }
        int members = team.nPes();
        long[] starts = new long[members + 1];
        for (int pe = 0; pe <= members; pe++) {
            starts[pe] = pe * (length / members) + Math.min(pe, length % members);
        }
        return new Partition(team, starts);
    }

    /** Collective. Each member's run has the count that it passes. */
    public static Partition ofCounts(Team team, long mine) {
        Agreement call = new Agreement(team, "Partition.ofCounts");
        call.run(() -> {
            if (mine < 0) {
                throw new IllegalArgumentException(call.prefix() + "the count must be 0 or more, not " + mine);
            }
        });
        List<Long> counts = team.values(Long.class).allGather(mine);
        long[] starts = new long[counts.size() + 1];
        for (int pe = 0; pe < counts.size(); pe++) {
            starts[pe + 1] = starts[pe] + counts.get(pe);
            if (starts[pe + 1] < 0) {
                throw new IllegalArgumentException(call.prefix() + "the counts add up to more than " + Long.MAX_VALUE);
            }
        }
        return new Partition(team, starts);
    }

    /** The team whose members hold the runs. */
    public Team team() {
        return team;
    }

    /** The number of indices. */
    public long length() {
        return starts[starts.length - 1];
    }

    /** The member in whose run the index lies. */
    public int owner(long index) {
        if (index < 0 || index >= length()) {
            throw new IndexOutOfBoundsException(
                    Agreement.who(team) + "the index " + index + " lies outside a partition of length " + length());
        }
        // The last member that starts at or before the index, which passes over empty runs.
        int low = 0;
        for (int span = starts.length - 1; span > 1; span -= span / 2) {
            low = starts[low + span / 2] <= index ? low + span / 2 : low;
        }
        return low;
    }

    /**
     * The index's place in its owner's run.
     *
     * @throws IllegalArgumentException if that is too large for an int
     */
    public int offset(long index) {
        return asInt("offset", index - starts[owner(index)]);
    }

    /** The first index of a member's run. */
    public long start(int pe) {
        if (pe < 0 || pe >= starts.length - 1) {
            throw new IndexOutOfBoundsException(Agreement.who(team) + "the partition has no PE " + pe + "; it has "
                    + (starts.length - 1) + " members");
        }
        return starts[pe];
    }

    /** The size of a member's run. */
    public long count(int pe) {
        long start = start(pe);
        return starts[pe + 1] - start;
    }

    /** The first index of this member's run. */
    public long start() {
        return starts[me];
    }

    /**
     * The size of this member's run.
     *
     * @throws IllegalArgumentException if that is too large for an int
     */
    public int count() {
        return asInt("count", starts[me + 1] - starts[me]);
    }

    /** Gives the length and a hash of the runs, so it is equal on members that agree on them. */
    @Override
    public String toString() {
        return "partition " + hashOf(starts) + " of length " + length();
    }

    /** For members to compare long lists by. */
    static String hashOf(long[] values) {
        long hash = 0;
        for (long value : values) {
            hash = Long.rotateLeft((hash + value + 1) * 0x9e3779b97f4a7c15L, 29);
        }
        return Long.toHexString(hash);
    }

    private int asInt(String what, long value) {
        if (value > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(Agreement.who(team) + "the partition's " + what + " is " + value
                    + ", and an int holds " + Integer.MAX_VALUE + ". Use more PEs, or start(pe) and count(pe).");
        }
        return (int) value;
    }
}
