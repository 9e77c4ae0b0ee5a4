package io.jshmem.runtime.team;

import static java.util.stream.Collectors.joining;

import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The PEs of a team. A rank is a number within the team. The PEs ascend or descend with rank, as every team is a strided
 * part of an ascending one.
 */
public record Members(int size, int myRank, IntUnaryOperator peByRank) {
    private static final int MOST_LISTED = 8;

    public int pe(int rank) {
        return peByRank.applyAsInt(rank);
    }

    /** The rank of a PE, or -1. */
    public int rankOf(int pe) {
        boolean ascending = pe(0) <= pe(size - 1);
        int low = 0;
        int high = size - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int order = ascending ? Integer.compare(pe(middle), pe) : Integer.compare(pe, pe(middle));
            if (order == 0) {
                return middle;
            } else if (order < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return -1;
    }

    String describe() {
        return size <= MOST_LISTED
                ? IntStream.range(0, size)
                        .map(this::pe)
                        .mapToObj(Integer::toString)
                        .collect(joining(",", "{", "}"))
                : "{" + pe(0) + "," + pe(1) + ",...," + pe(size - 1) + "}";
    }
}
