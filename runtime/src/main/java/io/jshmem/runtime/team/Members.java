package io.jshmem.runtime.team;

import io.jshmem.spi.Job;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The PEs of a team. A rank is a number within the team. */
public final class Members {
    private static final int MOST_LISTED = 8;

    private final int size;
    private final int myRank;

    /** By rank; null where each rank is its PE. */
    private final int @Nullable [] pes;

    /** Each PE above its rank, in ascending order. */
    private final long[] index;

    private Members(int size, int myRank, int @Nullable [] pes, long[] index) {
        this.size = size;
        this.myRank = myRank;
        this.pes = pes;
        this.index = index;
    }

    static Members all(Job job) {
        return new Members(job.nPes(), job.myPe(), null, new long[0]);
    }

    /** {@code pes} may be in any order. */
    static Members of(int[] pes, int myRank) {
        long[] index = new long[pes.length];
        for (int rank = 0; rank < pes.length; rank++) {
            index[rank] = (long) pes[rank] << Integer.SIZE | rank;
        }
        Arrays.sort(index);
        return new Members(pes.length, myRank, pes, index);
    }

    public int size() {
        return size;
    }

    public int myRank() {
        return myRank;
    }

    public int pe(int rank) {
        return pes == null ? rank : pes[rank];
    }

    /** The rank of a PE of the job, or -1. */
    public int rankOf(int pe) {
        if (pes == null) {
            return pe;
        }
        int found = Arrays.binarySearch(index, (long) pe << Integer.SIZE);
        int at = found >= 0 ? found : -found - 1;
        return at < size && index[at] >>> Integer.SIZE == pe ? (int) index[at] : -1;
    }

    String describe() {
        return size <= MOST_LISTED
                ? IntStream.range(0, size)
                        .map(this::pe)
                        .mapToObj(Integer::toString)
                        .collect(Collectors.joining(",", "{", "}"))
                : "{" + pe(0) + "," + pe(1) + ",...," + pe(size - 1) + "}";
    }
}
