package io.jshmem.runtime.team;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * How a team's ranks fall into groups that map one another's memory. A group's lowest rank leads it, and speaks for it on
 * the network.
 */
public final class Topology {
    /** How many leaders one level of the tree joins. */
    public static final int RADIX = 8;

    private static final int[] NOBODY = {};

    private final int[] group;
    private final int[] leaders;
    private final int leaderIndex;
    private final List<int[]> levels = new ArrayList<>();

    /** {@code groupOfPe} gives PEs that map one another the same number. */
    Topology(Members members, IntUnaryOperator groupOfPe) {
        int mine = groupOfPe.applyAsInt(members.pe(members.myRank()));
        Set<Integer> seen = new HashSet<>();
        group = IntStream.range(0, members.size())
                .filter(rank -> groupOfPe.applyAsInt(members.pe(rank)) == mine)
                .toArray();
        leaders = IntStream.range(0, members.size())
                .filter(rank -> seen.add(groupOfPe.applyAsInt(members.pe(rank))))
                .toArray();
        leaderIndex = Arrays.binarySearch(leaders, members.myRank());
        if (leaders.length < members.size() || leaders.length == 1) {
            levels.add(group);
        }
        for (int step = 1; step < leaders.length; step *= RADIX) {
            levels.add(leaderIndex >= 0 && leaderIndex % step == 0 ? cluster(step) : NOBODY);
        }
    }

    /** The ranks of our group, ascending. */
    public int[] group() {
        return group;
    }

    public int[] leaders() {
        return leaders;
    }

    public boolean isOneGroup() {
        return leaders.length == 1;
    }

    public boolean leads() {
        return leaderIndex >= 0;
    }

    int leaderIndex() {
        return leaderIndex;
    }

    /**
     * A tree for bulk data, from the bottom up. At each level, the ranks that we work with there, or none. The first of
     * them goes on to the next level.
     */
    public List<int[]> levels() {
        return levels;
    }

    private int[] cluster(int step) {
        int first = leaderIndex - leaderIndex % (step * RADIX);
        return IntStream.iterate(first, index -> index < leaders.length, index -> index + step)
                .limit(RADIX)
                .map(index -> leaders[index])
                .toArray();
    }
}
