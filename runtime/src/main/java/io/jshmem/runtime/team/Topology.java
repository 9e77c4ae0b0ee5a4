package io.jshmem.runtime.team;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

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
    private final int largestGroup;
    private final IntUnaryOperator groupOfRank;
    private int @Nullable [] leaderIndexByRank;
    private final int size;
    private final List<int[]> levels = new ArrayList<>();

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

    /** Our place among the leaders; negative if we do not lead. */
    public int leaderIndex() {
        return leaderIndex;
    }

    public int largestGroup() {
        return largestGroup;
    }

    /** The place among the leaders of a member's leader. The table for it is made on first use. */
    public int leaderIndexOf(int rank) {
        if (leaderIndexByRank == null) {
            Map<Integer, Integer> byGroup = new HashMap<>();
            leaderIndexByRank = new int[size];
            for (int each = 0; each < size; each++) {
                leaderIndexByRank[each] = byGroup.computeIfAbsent(groupOfRank.applyAsInt(each), _ -> byGroup.size());
            }
        }
        return leaderIndexByRank[rank];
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
