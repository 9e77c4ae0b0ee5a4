package io.jshmem.runtime.link;

import io.jshmem.memheap.Sizes;
import io.jshmem.spi.Job;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where shelves lie in the first segment's private area, which is the same on every PE. There is a place for each
 * neighbour, or for each PE of the job if some cannot be reached by messenger. A shelf is backed when it is first used.
 *
 * <pre>
 * | clerk's bell | news: by CPU, by transport | for each place: written, read | for each place: a shelf |
 * </pre>
 *
 * Peers write the words: "written" counts the bytes on their shelf for us, and "read" those they took from ours.
 */
public final class ShelfLayout {
    private static final long APART = 128;
    private static final long ENTRY_BYTES = 2L * Long.BYTES;
    private static final long ALL_SHELVES_BYTES = 8 << 20;
    private static final int SMALLEST_SHELF = 2 << 10;
    private static final int LARGEST_SHELF = 256 << 10;

    static final long BELL = 0;
    static final long NEWS_BY_CPU = APART;
    static final long NEWS_BY_TRANSPORT = NEWS_BY_CPU + Long.BYTES;
    private static final long TABLE = 2 * APART;

    private final int @Nullable [] neighbours;
    private final int places;
    private final int shelfBytes;

    public ShelfLayout(Job job, boolean forAllPes) {
        neighbours = forAllPes ? null : job.neighbours();
        places = forAllPes ? job.nPes() : mostPesOnANode(job);
        shelfBytes = Math.clamp(Long.highestOneBit(ALL_SHELVES_BYTES / places), SMALLEST_SHELF, LARGEST_SHELF);
    }

    public long byteSize() {
        return Sizes.roundUp(shelf(places), Sizes.PAGE);
    }

    /** A power of two. */
    int shelfBytes() {
        return shelfBytes;
    }

    int placesInUse() {
        return neighbours == null ? places : neighbours.length;
    }

    int placeOf(int pe) {
        return neighbours == null ? pe : Arrays.binarySearch(neighbours, pe);
    }

    int peAt(int place) {
        return neighbours == null ? place : neighbours[place];
    }

    long written(int place) {
        return TABLE + place * ENTRY_BYTES;
    }

    long read(int place) {
        return written(place) + Long.BYTES;
    }

    long shelf(int place) {
        return Sizes.roundUp(written(places), Sizes.PAGE) + (long) place * shelfBytes;
    }

    private static int mostPesOnANode(Job job) {
        int[] pesOnNode = new int[job.nPes()];
        int most = 0;
        for (int pe = 0; pe < job.nPes(); pe++) {
            most = Math.max(most, ++pesOnNode[job.nodeOf(pe)]);
        }
        return most;
    }
}
