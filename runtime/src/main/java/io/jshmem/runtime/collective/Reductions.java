package io.jshmem.runtime.collective;

import io.jshmem.runtime.link.ArrayBuffer;
import io.jshmem.runtime.link.Buffer;
import io.jshmem.runtime.memory.Element;
import io.jshmem.runtime.team.Attachments;
import io.jshmem.runtime.team.Ballot;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.runtime.team.TeamVoting;
import java.util.EnumMap;
import java.util.Map;

/**
 * Reductions and scans. Each element is computed in an order that the team's layout fixes, so all get the same bits. It
 * is read before its result is written, so working in place is safe.
 */
public final class Reductions {
    /** Where every member combines all attachments, the most that it reads before links are quicker. */
    private static final int MOST_READ_BYTES = 32 << 10;

    private final TeamState team;
    private final TeamVoting voting;
    private final InPlace inPlace;
    private final Pipelines pipelines;
    private final Map<Element, Accumulator> accumulators = new EnumMap<>(Element.class);
    private final int me;
    private final int size;

    public Reductions(TeamState team, Exchanges exchanges) {
        this.team = team;
        voting = team.voting();
        inPlace = exchanges.inPlace;
        pipelines = exchanges.pipelines;
        me = team.members().myRank();
        size = team.members().size();
    }

    public long allReduce(Reduction reduction, long bits) {
        voting.payload()[0] = bits;
        voting.agree(Signature.of("allReduce", reduction.signature(), 0, 0), 1, reduction);
        return voting.payload()[0];
    }

    /** A few longs or doubles are the ballot's own words. */
    public void allReduce(Reduction reduction, Operand dest, Operand src) {
        long bytes = src.byteSize();
        long signature = Signature.of("allReduce", reduction.signature(), dest.signature(), src.signature());
        if (bytes > Ballot.MOST_WORDS * Long.BYTES || reduction.type().width() != Long.BYTES || reduction.complex()) {
            allReduce(reduction, dest, src, signature);
            return;
        }
        long[] words = voting.payload();
        int count = (int) bytes / Long.BYTES;
        for (int i = 0; i < count; i++) {
            words[i] = src.buffer().getWord((long) i * Long.BYTES);
        }
        voting.agree(signature, count, reduction);
        for (int i = 0; i < count; i++) {
            dest.buffer().putWord((long) i * Long.BYTES, words[i]);
        }
        Guarded.conclude(voting, dest, src);
    }

    /** In one piece of over 325 bytes, which the JIT compiles once and inlines into none of its callers. */
    private void allReduce(Reduction reduction, Operand dest, Operand src, long signature) {
        long bytes = src.byteSize();
        Accumulator sums = accumulator(reduction, bytes);
        boolean allReadAll = team.topology().allReadAll();
        Attachments attachments = voting.attachments();
        boolean attached = attachments.fit(bytes, bytes, 0)
                && !(allReadAll && bytes * size > MOST_READ_BYTES)
                && !inPlace.isBetter(src, allReadAll ? bytes * size : bytes);
        if (attached) {
            attachments.open(0, sums).add(src.buffer(), 0, bytes);
        }
        voting.agree(signature);
        if (attached && allReadAll) {
            for (int rank = 0; rank < size; rank++) {
                Buffer holder = rank == me ? src.buffer() : attachments.holder(rank);
                long at = rank == me ? 0 : attachments.sharedPlace();
                if (rank == 0) {
                    sums.load(holder, at, bytes);
                } else {
                    sums.add(holder, at, bytes);
                }
            }
            sums.store(dest.buffer(), 0, bytes);
        } else if (attached) {
            attachments.copy(me, 0, dest.buffer(), 0, bytes);
        } else if (inPlace.canReach(src)) {
            inPlace.allReduce(sums, dest, src);
            return;
        } else {
            team.stream(() -> pipelines.allReduce(sums, dest.buffer(), src.buffer(), bytes));
        }
        Guarded.conclude(voting, dest, src);
    }

    public long scan(Reduction reduction, long bits, boolean inclusive) {
        long signature = Signature.of(inclusive ? "inclusiveScan" : "exclusiveScan", reduction.signature(), 0, 0);
        if (team.topology().allReadAll()) {
            long[] all = voting.agreeAndGather(signature, bits);
            long sum = me == 0 && !inclusive ? reduction.identity(0) : all[0];
            for (int rank = 1; rank < (inclusive ? me + 1 : me); rank++) {
                sum = reduction.combine(sum, all[rank]);
            }
            return sum;
        }
        long[] value = {bits};
        Accumulator sums = accumulator(reduction, Long.BYTES);
        voting.agree(signature);
        team.stream(() -> pipelines.scan(sums, ArrayBuffer.of(value), ArrayBuffer.of(value), Long.BYTES, inclusive));
        return value[0];
    }

    public void scan(Reduction reduction, Operand dest, Operand src, boolean inclusive) {
        String method = inclusive ? "inclusiveScan" : "exclusiveScan";
        Accumulator sums = accumulator(reduction, src.byteSize());
        voting.agree(Signature.of(method, reduction.signature(), dest.signature(), src.signature()));
        if (inPlace.canReach(src) && team.topology().allReadAll()) {
            inPlace.scan(sums, dest, src, inclusive);
        } else {
            team.stream(() -> pipelines.scan(sums, dest.buffer(), src.buffer(), src.byteSize(), inclusive));
            Guarded.conclude(voting, dest, src);
        }
    }

    /** One for each type, no larger than its reductions have needed. */
    private Accumulator accumulator(Reduction reduction, long bytes) {
        int block = Math.clamp(bytes, Share.WHOLE_ELEMENTS, Accumulator.BLOCK_BYTES);
        Accumulator sums = accumulators.get(reduction.type());
        if (sums == null || sums.blockBytes < block) {
            sums = voting.checked(() -> new Accumulator(reduction, Integer.highestOneBit(2 * block - 1)));
            accumulators.put(reduction.type(), sums);
        }
        sums.reduction = reduction;
        return sums;
    }
}
