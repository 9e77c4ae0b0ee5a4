package io.jshmem.runtime.collective;

import io.jshmem.runtime.link.WholeArrays;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.runtime.team.TeamVoting;
import io.jshmem.runtime.team.WideStages;
import java.lang.foreign.MemorySegment;

/** One all-to-all of primitive arrays: the bulk of a sort or a shuffle, which is spared encoding and decoding. */
final class ArrayExchange {
    /** Up to this, every array is a parcel or two, and needs no further rounds. */
    private static final long MOST_BYTES_BY_LINK = 64 << 10;

    private final TeamState team;
    private final Object[] arrays;
    private final MemorySegment[] outgoing;
    private final int me;
    private final int size;

    /** Each of {@code arrays} is replaced by the one that its member sends. */
    ArrayExchange(TeamState team, Object[] arrays) {
        this.team = team;
        this.arrays = arrays;
        me = team.members().myRank();
        size = arrays.length;
        outgoing = new MemorySegment[size];
        for (int rank = 0; rank < size; rank++) {
            outgoing[rank] = rank == me ? MemorySegment.NULL : WholeArrays.bytesOf(arrays[rank]);
        }
    }

    void run(long signature) {
        TeamVoting voting = team.voting();
        long[] payload = voting.payload();
        payload[0] = 0;
        for (MemorySegment bytes : outgoing) {
            payload[0] = Math.max(payload[0], bytes.byteSize());
        }
        voting.agree(signature, 1, (_, a, b) -> Math.max(a, b));
        long longest = payload[0];
        if (longest <= MOST_BYTES_BY_LINK
                || !voting.stages().allReadAll()
                || !WideStages.agreeAndUse(team, Signature.mix(signature, 1), stages -> through(stages, longest))) {
            team.frames().exchangeArrays(arrays);
        }
        arrays[me] = WholeArrays.copyOf(arrays[me]);
    }

    /** A stage has a part for each other member. The first round shows the arrays' lengths. */
    private void through(WideStages stages, long longest) {
        int[] lengths = new int[size];
        for (int rank = 0; rank < size; rank++) {
            lengths[rank] = (int) outgoing[rank].byteSize();
        }
        stages.next().copyFrom(MemorySegment.ofArray(lengths));
        stages.show();
        MemorySegment[] incoming = new MemorySegment[size];
        for (int turn = 1; turn < size; turn++) {
            int from = (me + size - turn) % size;
            int[] length = {0};
            stages.read(from, (long) me * Integer.BYTES, MemorySegment.ofArray(length));
            arrays[from] = WholeArrays.allocate(WholeArrays.kindOf(arrays[me]), length[0]);
            incoming[turn] = WholeArrays.bytesOf(arrays[from]);
        }
        long part = (WideStages.BYTES / (size - 1)) & -Share.WHOLE_ELEMENTS;
        for (long at = 0; at < longest; at += part) {
            for (int turn = 1; turn < size; turn++) {
                stages.next()
                        .asSlice((turn - 1) * part)
                        .copyFrom(WholeArrays.piece(outgoing[(me + turn) % size], at, part));
            }
            stages.show();
            for (int turn = 1; turn < size; turn++) {
                stages.read((me + size - turn) % size, (turn - 1) * part, WholeArrays.piece(incoming[turn], at, part));
            }
        }
    }
}
