package io.jshmem.runtime.team;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * How a team's ranks fall into groups that map one another's memory. A group's lowest rank leads it, and speaks for it on
 * the network.
 */
public final class Topology {
    /** Beyond this, reading every ballot costs more than the second hop through a leader. */
    private static final int MOST_READING_ALL = 32;

    private final int[] group;
    private final int[] leaders;
    private final int leaderIndex;
    private final int largestGroup;
    private final IntUnaryOperator groupOfRank;
    private final int size;
    private final boolean consecutive;

    /** {@code groupOfPe} gives PEs that map one another the same number. */
    Topology(Members members, IntUnaryOperator groupOfPe) {
        int mine = groupOfPe.applyAsInt(members.pe(members.myRank()));
        Map<Integer, Integer> seen = new HashMap<>();
        size = members.size();
        groupOfRank = rank -> groupOfPe.applyAsInt(members.pe(rank));
        group = IntStream.range(0, members.size())
                .filter(rank -> groupOfPe.applyAsInt(members.pe(rank)) == mine)
                .toArray();
        leaders = IntStream.range(0, members.size())
                .filter(rank -> seen.merge(groupOfRank.applyAsInt(rank), 1, Integer::sum) == 1)
                .toArray();
        largestGroup = Collections.max(seen.values());
        leaderIndex = Arrays.binarySearch(leaders, members.myRank());
        consecutive = IntStream.range(1, size)
                        .filter(rank -> groupOfRank.applyAsInt(rank) != groupOfRank.applyAsInt(rank - 1))
                        .count()
                < leaders.length;
    }

    /** Whether it is a small team on one node, in which each member reads all ballots itself. */
    public boolean allReadAll() {
        return isOneGroup() && size <= MOST_READING_ALL;
    }

    /** Whether each group's ranks follow one another. */
    public boolean hasConsecutiveGroups() {
        return consecutive;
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

    /** Our place among the leaders; negative if we do not lead. */
    public int leaderIndex() {
        return leaderIndex;
    }

    public int largestGroup() {
        return largestGroup;
    }

    /** The place among the leaders of a member's leader. */
    public int leaderIndexOf(int rank) {
        int index = 0;
        while (groupOfRank.applyAsInt(leaders[index]) != groupOfRank.applyAsInt(rank)) {
            index++;
        }
        return index;
    }
}
