package io.jshmem.runtime.team;

import io.jshmem.runtime.profile.Profile;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/**
 * As {@link Stages}, but large, and lent for one collective. Long Java arrays pass through them within a node, with two
 * copies where a link takes four.
 */
public final class WideStages {
    public static final int BYTES = 256 << 10;

    private final TeamState team;
    private final MemorySegment[] areas;
    private int rounds;

    private WideStages(TeamState team, WideStageArea area) {
        this.team = team;
        areas = new MemorySegment[team.members().size()];
        for (int rank = 0; rank < areas.length; rank++) {
            areas[rank] = area.of(team.members().pe(rank));
        }
    }

    /**
     * Agrees on {@code signature}, and then runs {@code use} on all members or on none. It is none, and the result false,
     * unless all read all stages and none has lent its own to another team.
     */
    public static boolean agreeAndUse(TeamState team, long signature, Consumer<WideStages> use) {
        TeamVoting voting = team.voting();
        WideStageArea area = team.services().wideStage();
        boolean taken = team.members().size() > 1 && voting.stages().allReadAll() && area.tryTake();
        try {
            voting.payload()[0] = taken ? 1 : 0;
            voting.agree(signature, 1, (_, a, b) -> a & b);
            if (voting.payload()[0] == 0) {
                return false;
            }
            use.accept(new WideStages(team, area));
            voting.sync();
            return true;
        } finally {
            if (taken) {
                area.giveBack();
            }
        }
    }

    /** Ours, to fill before the next {@link #show}. */
    public MemorySegment next() {
        return half(team.members().myRank(), rounds + 1);
    }

    /** Takes a round, after which each member may read what the others have filled. */
    public void show() {
        rounds++;
        team.voting().sync();
    }

    /** Fills {@code destination} from a member's stage, as that was last shown. */
    public void read(int rank, long at, MemorySegment destination) {
        MemorySegment.copy(half(rank, rounds), at, destination, 0, destination.byteSize());
        Profile profile = team.services().profile();
        if (profile != null) {
            profile.moved(team.members().pe(rank), destination.byteSize(), 1);
        }
    }

    private MemorySegment half(int rank, int round) {
        return areas[rank].asSlice((long) (round & 1) * BYTES, BYTES);
    }
}
