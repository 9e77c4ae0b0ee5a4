package io.jshmem.runtime.collective;

import io.jshmem.memheap.Sizes;
import io.jshmem.runtime.memory.Span;
import io.jshmem.runtime.team.Ballot;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.Stages;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.spi.spml.Blocks;
import io.jshmem.spi.spml.Channel;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The collectives that only move data. A dest is written only after the agreement, so it is untouched until its owner has
 * entered. The caller has entered the team and checked the arguments.
 */
public final class Exchanges {
    private static final int STRIDED_BATCH = 4096;
    private static final int SWAP_BYTES = 64 << 10;

    /** A smaller share would stay in its carrier's cache, where the owner reads it slowly. */
    private static final long SHARED_FROM_BYTES = 256 << 10;

    private static final long SHARED_BLOCK_BYTES = 16 << 10;

    private final TeamState team;
    private final Mover mover;
    private final RiderBuffer broadcasting = new RiderBuffer();
    private final AllToAllRider blocks;
    private final int me;
    private final int size;

    public Exchanges(TeamState team, Channel channel) {
        this.team = team;
        mover = new Mover(team, channel);
        blocks = new AllToAllRider(team, mover);
        me = team.members().myRank();
        size = team.members().size();
    }

    public long broadcast(long signature, long bits, int root) {
        team.voting().agreeAndOffer(signature, me == root ? bits : 0);
        return team.voting().payload()[0];
    }

    public void broadcast(Span dest, Span src, int root) {
        long signature = Signature.of("broadcast", dest.signature(), src.signature(), root);
        if (src.length() <= Ballot.MOST_WORDS) {
            broadcastInBallot(signature, dest, src, root);
            return;
        }
        if (team.carriesRiders() && src.byteSize() <= RideLimits.RIDER_BYTES) {
            team.voting()
                    .agreeWithRider(
                            signature, new BroadcastRider(team.topology(), mover, broadcasting, dest, src, root));
            return;
        }
        Stages stages = team.voting().stages();
        if (stages.allReadAll() && src.byteSize() <= RideLimits.STAGED_BYTES) {
            broadcastByStage(signature, stages, dest, src, root);
            return;
        }
        team.voting().agree(signature);
        if (isWorthSharing(dest, src)) {
            broadcastMyShare(dest, src, root);
            mover.finishStep();
            return;
        }
        boolean pulls = mover.isAtTop() && !(me == root && dest.startsWith(src));
        Mover.Stage fromRoot = (at, bytes) -> {
            if (pulls) {
                mover.pull(dest, at, root, src, at, bytes);
            }
        };
        mover.pipeline(List.of(fromRoot), dest, dest.byteSize());
    }

    public void allToAll(Span dest, Span src) {
        long signature = Signature.of("allToAll", dest.signature(), src.signature(), 0);
        long each = src.byteSize() / size;
        if (team.carriesRiders() && blocks.suits(src.byteSize())) {
            team.voting().agreeWithRider(signature, blocks.between(dest, src));
            return;
        }
        Stages stages = team.voting().stages();
        if (stages.allReadAll() && src.byteSize() <= RideLimits.STAGED_BYTES) {
            allToAllByStages(signature, stages, dest, src);
            return;
        }
        team.voting().agree(signature);
        if (dest.startsWith(src)) {
            swapBlocks(dest, each);
            return;
        }
        for (int turn = 0; turn < size - 1; turn++) {
            int rank = staggered(turn);
            mover.pull(dest, rank * each, rank, src, me * each, each);
        }
        mover.finishStepCopying(dest, me * each, src, me * each, each);
    }

    /** Strides count elements. */
    public void allToAll(Span dest, Span src, long destStride, long sourceStride, long count) {
        long shape = Signature.mix(Signature.mix(destStride, sourceStride), count);
        team.voting().agree(Signature.of("strided allToAll", dest.start(), src.start(), shape));
        int width = src.type().width();
        MemorySegment batch = MemorySegment.ofArray(new long[(int) Math.min(count, STRIDED_BATCH)]);
        for (int turn = 0; turn < size; turn++) {
            int rank = staggered(turn);
            for (long done = 0; done < count; done += STRIDED_BATCH) {
                Blocks blocks = new Blocks(sourceStride * width, width, width, Math.min(STRIDED_BATCH, count - done));
                mover.readStrided(rank, src, (me * count + done) * sourceStride * width, batch, blocks);
                for (long i = 0; i < blocks.count(); i++) {
                    dest.store(
                            (rank * count + done + i) * destStride * width,
                            src.type().load(batch, i * width));
                }
            }
        }
        mover.finishStep();
    }

    /** Returns the counts received. */
    public long[] allToAllV(Span dest, Span src, long[] counts) {
        int width = src.type().width();
        long[] starts = new long[size + 1];
        for (int rank = 0; rank < size; rank++) {
            starts[rank + 1] = starts[rank] + counts[rank] * width;
        }
        team.voting().offerTable(starts);
        team.voting().agree(Signature.of("allToAllV", dest.start(), src.start(), 0));
        long[] ranges = team.voting().tableEntries(me);
        long[] received = new long[size];
        long[] landing = new long[size + 1];
        for (int rank = 0; rank < size; rank++) {
            long bytes = ranges[2 * rank + 1] - ranges[2 * rank];
            received[rank] = bytes / width;
            landing[rank + 1] = landing[rank] + bytes;
        }
        mover.agreeThatItFits("allToAllV", dest, landing[size]);
        for (int turn = 0; turn < size; turn++) {
            int rank = staggered(turn);
            mover.pull(dest, landing[rank], rank, src, ranges[2 * rank], received[rank] * width);
        }
        mover.finishStep();
        return received;
    }

    private void broadcastInBallot(long signature, Span dest, Span src, int root) {
        long[] payload = team.voting().payload();
        int count = (int) src.length();
        long width = src.type().width();
        for (int i = 0; i < count; i++) {
            payload[i] = me == root ? src.load(i * width) : 0;
        }
        team.voting().agree(signature, count, (_, a, b) -> a | b);
        for (int i = 0; i < count; i++) {
            dest.store(i * width, payload[i]);
        }
    }

    private void broadcastByStage(long signature, Stages stages, Span dest, Span src, int root) {
        if (me == root) {
            src.copyTo(stages.next());
        }
        team.voting().agree(signature);
        if (me != root) {
            dest.write(0, stages.of(root), 0, src.byteSize());
        } else if (!dest.startsWith(src)) {
            dest.copyFrom(0, src, 0, src.byteSize());
        }
    }

    private void allToAllByStages(long signature, Stages stages, Span dest, Span src) {
        long each = src.byteSize() / size;
        src.copyTo(stages.next());
        team.voting().agree(signature);
        dest.copyFrom(me * each, src, me * each, each);
        for (int turn = 0; turn < size - 1; turn++) {
            int rank = staggered(turn);
            dest.write(rank * each, stages.of(rank), me * each, each);
        }
    }

    /** In place, two members' blocks for each other trade places. Each of the two does that for one half. */
    private void swapBlocks(Span array, long each) {
        int most = (int) Math.min(SWAP_BYTES, each);
        MemorySegment both = MemorySegment.ofArray(new byte[2 * most]);
        for (int turn = 0; turn < size - 1; turn++) {
            int rank = staggered(turn);
            Share half = Share.of(each, me < rank ? 0 : 1, 2, Share.WHOLE_ELEMENTS);
            for (long at = half.start(); at < half.end(); at += most) {
                long bytes = Math.min(most, half.end() - at);
                MemorySegment ours = both.asSlice(0, bytes);
                MemorySegment theirs = both.asSlice(most, bytes);
                array.read(rank * each + at, ours);
                mover.read(rank, array, me * each + at, theirs);
                mover.write(rank, array, me * each + at, ours);
                array.write(rank * each + at, theirs);
            }
        }
        mover.finishStep();
    }

    /** The same on every member. */
    private boolean isWorthSharing(Span dest, Span src) {
        return team.topology().isOneGroup()
                && src.byteSize() / size >= SHARED_FROM_BYTES
                && !dest.storage().segment().isWindow()
                && !src.storage().segment().isWindow();
    }

    /** Carries our share to all members, so that the source is read only once and the root works too. */
    private void broadcastMyShare(Span dest, Span src, int root) {
        Share share = Share.of(src.byteSize(), me, size, Sizes.PAGE);
        boolean inPlace = dest.startsWith(src);
        for (long at = share.start(); at < share.end(); at += SHARED_BLOCK_BYTES) {
            MemorySegment block = dest.local().asSlice(at, Math.min(SHARED_BLOCK_BYTES, share.end() - at));
            if (!(inPlace && me == root)) {
                mover.read(root, src, at, block);
            }
            for (int turn = 0; turn < size - 1; turn++) {
                if (!(inPlace && staggered(turn) == root)) {
                    mover.write(staggered(turn), dest, at, block);
                }
            }
        }
    }

    /** Members start at different peers, so that no PE serves all at once, and come to themselves last. */
    private int staggered(int turn) {
        return (me + 1 + turn) % size;
    }
}
