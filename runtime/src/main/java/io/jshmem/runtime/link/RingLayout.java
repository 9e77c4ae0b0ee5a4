package io.jshmem.runtime.link;

import io.jshmem.memheap.Sizes;
import io.jshmem.spi.Job;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where rings lie in the first segment's private area, which is the same on every PE. There is a place for each
 * neighbour, or for each PE of the job if some cannot be reached by messenger. A ring is backed when it is first used.
 *
 * <pre>
 * | progress thread's bell, asleep | news: by CPU, by transport | for each place: written, read | for each place: a ring |
 * </pre>
 *
 * Peers write the table: "written" counts the bytes in their ring for us, and "read" those that they took from ours.
 * "Asleep" is set while a thread of this PE sleeps in a wait. Words are numbered in longs.
 */
public final class RingLayout {
    private static final int APART = 16;
    private static final long ALL_RINGS_BYTES = 8 << 20;
    private static final int SMALLEST_RING = 8 << 10;

    /** A line that is still in the reader's second-level cache is dear to write again: 256 KiB copy at a third of the speed. */
    private static final int LARGEST_RING = 1 << 20;

    static final int BELL = 0;
    static final int ASLEEP = 1;
    static final int NEWS_BY_CPU = APART;
    static final int NEWS_BY_TRANSPORT = NEWS_BY_CPU + 1;
    private static final int TABLE = 2 * APART;

    private final int @Nullable [] neighbours;
    private final int places;
    private final int ringBytes;

    public RingLayout(Job job, boolean forAllPes) {
        neighbours = forAllPes ? null : job.neighbours();
        places = forAllPes ? job.nPes() : mostPesOnANode(job);
        ringBytes = Math.clamp(Long.highestOneBit(ALL_RINGS_BYTES / places), SMALLEST_RING, LARGEST_RING);
    }

    public long byteSize() {
        return ring(places);
    }

    /** A power of two. */
    int ringBytes() {
        return ringBytes;
    }

    /** A parcel, the padding before it and the eighth that a reader may not yet have reported fit the ring together. */
    int longestParcel() {
        return ringBytes / 8 * 3;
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

    int written(int place) {
        return TABLE + 2 * place;
    }

    int read(int place) {
        return written(place) + 1;
    }

    /** In bytes. The words lie before the first. */
    long ring(int place) {
        return Sizes.roundUp((long) written(places) * Long.BYTES, Sizes.PAGE) + (long) place * ringBytes;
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
