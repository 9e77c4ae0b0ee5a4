package io.jshmem.runtime.collective;

import io.jshmem.runtime.collective.InPlace.Move;
import io.jshmem.runtime.collective.Pipelines.Block;
import io.jshmem.runtime.link.Buffer;
import io.jshmem.runtime.memory.Element;
import io.jshmem.runtime.team.Attachments;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.runtime.team.TeamVoting;
import io.jshmem.spi.spml.Channel;

/** Broadcasts and all-to-alls. */
public final class Exchanges {
    /** Up to this length, among more members than that, sending a block log2 N / 2 times beats a message for each. */
    private static final int SHORT_BLOCK_BYTES = 256;

    private static final int FEW_MEMBERS = 8;

    final InPlace inPlace;
    final Pipelines pipelines;

    private final TeamState team;
    private final TeamVoting voting;
    private final int me;
    private final int size;

    public Exchanges(TeamState team, Channel channel) {
        this.team = team;
        voting = team.voting();
        inPlace = new InPlace(team, channel);
        pipelines = new Pipelines(team);
        me = team.members().myRank();
        size = team.members().size();
    }

    public void broadcast(Operand dest, Operand src, int root) {
        long signature = Signature.of("broadcast", dest.signature(), src.signature(), root);
        long bytes = src.byteSize();
        Attachments attachments = voting.attachments();
        boolean attached = attachments.fit(bytes, bytes, 1) && !inPlace.isBetter(src, bytes);
        if (attached) {
            attachments.open(0, null).add(src.buffer(), 0, me == root ? bytes : 0);
        }
        voting.agree(signature);
        if (!attached && inPlace.canReach(src)) {
            inPlace.broadcast(dest, src, root);
            return;
        }
        if (!attached) {
            team.stream(() -> pipelines.broadcast(dest.buffer(), src.buffer(), bytes, root));
        } else if (me != root) {
            attachments.copy(root, 0, dest.buffer(), 0, bytes);
        }
        if (me == root && dest.identity() != src.identity()) {
            dest.buffer().copyFrom(0, src.buffer(), 0, bytes);
        }
        Guarded.conclude(voting, dest, src);
    }

    /** {@code same} says whether the two are one array. */
    public void allToAll(Operand dest, Operand src, boolean same) {
        allToAll(Signature.of("allToAll", dest.signature(), src.signature(), 0), dest, src, same);
    }

    /** Returns the counts received. */
    public long[] allToAllV(Operand dest, Operand src, long[] counts) {
        int width = src.type().width();
        long[] offered = voting.checked(() -> new long[2 * size]);
        long[] ranges = voting.checked(() -> new long[2 * size]);
        long[] places = voting.checked(() -> new long[size + 1]);
        long[] received = voting.checked(() -> new long[size]);
        for (int rank = 0; rank < size; rank++) {
            offered[2 * rank] = rank == 0 ? 0 : offered[2 * rank - 2] + offered[2 * rank - 1];
            offered[2 * rank + 1] = counts[rank] * width;
        }
        allToAll(Signature.of("allToAllV", dest.identity(), src.identity(), 0), ranges, offered);
        for (int rank = 0; rank < size; rank++) {
            received[rank] = ranges[2 * rank + 1] / width;
            places[rank + 1] = places[rank] + ranges[2 * rank + 1];
        }
        agreeThatItFits("allToAllV", dest, places[size]);
        if (inPlace.canReach(src)) {
            inPlace.pull(dest, src, rank -> new Move(places[rank], ranges[2 * rank], ranges[2 * rank + 1]));
            return received;
        }
        team.stream(() -> {
            pipelines.allToAll(
                    rank -> new Block(dest.buffer(), places[rank], ranges[2 * rank + 1]),
                    rank -> new Block(src.buffer(), offered[2 * rank], offered[2 * rank + 1]),
                    false);
            dest.buffer().copyFrom(places[me], src.buffer(), offered[2 * me], offered[2 * me + 1]);
        });
        Guarded.conclude(voting, dest, src);
        return received;
    }

    /** An all-to-all of the numbers that a larger one needs first. */
    void allToAll(long signature, long[] dest, long[] src) {
        allToAll(signature, Operand.of(dest, Element.LONG), Operand.of(src, Element.LONG), false);
    }

    /** Only after a round is it known how much arrives, so the arguments get a second agreement. */
    void agreeThatItFits(String method, Operand dest, long bytes) {
        if (bytes > dest.byteSize()) {
            throw voting.reject(new IllegalArgumentException("PE "
                    + team.members().pe(me) + ": " + method + " brings " + dest.elementsIn(bytes)
                    + " elements, and dest holds " + dest.elementsIn(dest.byteSize())));
        }
        voting.sync();
    }

    private void allToAll(long signature, Operand dest, Operand src, boolean same) {
        long each = src.byteSize() / size;
        long others = src.byteSize() - each;
        Buffer from = src.buffer();
        Buffer to = dest.buffer();
        Attachments attachments = voting.attachments();
        boolean attached = attachments.fit(others, others * size, size) && !inPlace.isBetter(src, src.byteSize());
        if (attached) {
            attachments.open(0, null).add(from, 0, me * each);
            attachments.add(from, (me + 1) * each, others - me * each);
        }
        // In place, long blocks travel in stretches, and a partner must cut them alike.
        voting.payload()[0] = same ? 1 : 0;
        voting.agree(signature, attached ? 0 : 1, (_, a, b) -> a | b);
        boolean anyInPlace = voting.payload()[0] != 0;
        if (attached) {
            for (int rank = 0; rank < size; rank++) {
                attachments.copy(rank, (me < rank ? me : me - 1) * each, to, rank * each, rank == me ? 0 : each);
            }
            to.copyFrom(me * each, from, me * each, same ? 0 : each);
        } else if (inPlace.canReach(src) && !same) {
            inPlace.pull(dest, src, rank -> new Move(rank * each, me * each, each));
            return;
        } else if (each <= SHORT_BLOCK_BYTES && size > FEW_MEMBERS) {
            team.stream(() -> pipelines.allToAllOfShortBlocks(to, from, (int) each));
        } else {
            team.stream(() -> {
                pipelines.allToAll(
                        rank -> new Block(to, rank * each, each),
                        rank -> new Block(from, rank * each, each),
                        anyInPlace);
                to.copyFrom(me * each, from, me * each, same ? 0 : each);
            });
        }
        Guarded.conclude(voting, dest, src);
    }
}
