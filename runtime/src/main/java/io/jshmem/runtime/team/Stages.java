package io.jshmem.runtime.team;

import java.lang.foreign.MemorySegment;

/**
 * Room beside each member's ballot, for a copy of its data. Those who read the ballot read the copy too, so nobody need
 * stay until they have: a small collective within a node takes one round. Members are numbered by their place in the group.
 * A leader reads its group's stages, and the others their leader's; in a small team on one node, all read all.
 */
public final class Stages {
    public static final int BYTES = 8 << 10;

    private final Rounds rounds;

    Stages(Rounds rounds) {
        this.rounds = rounds;
    }

    public boolean allReadAll() {
        return rounds.everyoneReadsAll();
    }

    /** Ours, to fill before the next round. */
    public MemorySegment next() {
        return rounds.ownStage(1);
    }

    /** Ours, for a leader to fill within a round. */
    public MemorySegment current() {
        return rounds.ownStage(0);
    }

    /** A member's, until we enter the next round. */
    public MemorySegment of(int index) {
        return rounds.stageOf(index);
    }

    /** A payload word of the member's own ballot, until we enter the next round. */
    public long wordOf(int index, int word) {
        return rounds.wordOf(index, word);
    }
}
