package io.jshmem.runtime.team;

import java.lang.foreign.MemorySegment;

/**
 * Data that rides with the leaders' ballots, so that a small collective across nodes takes one round. The round's schedule
 * never depends on it, and it is dropped as soon as a ballot disagrees. Only a group's leader calls these methods.
 */
public interface Rider {
    /** In place of a distance: a leader beyond the largest power of two hands everything to its partner. */
    int HAND_IN = 0;

    /** In place of a distance: that partner returns the outcome. */
    int HAND_BACK = -1;

    /** Reads the group's data. Its members have all arrived, and agree. */
    void load();

    /** What goes to the leader whose index differs from ours in the bit {@code distance}. */
    MemorySegment outgoing(int distance);

    /** Where the next {@code bytes} that arrive should go. */
    MemorySegment roomFor(int bytes);

    /** Takes in what has arrived there. */
    void merge(int distance, boolean theirsIsLower);

    /** Gives the group its results. The whole team has agreed, and the group's other members still wait. */
    void store();
}
