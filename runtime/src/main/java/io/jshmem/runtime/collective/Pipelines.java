package io.jshmem.runtime.collective;

import static io.jshmem.runtime.team.TeamLinks.EAGER_BYTES;
import static io.jshmem.runtime.team.TeamLinks.NOBODY;

import io.jshmem.runtime.link.ArrayBuffer;
import io.jshmem.runtime.link.Buffer;
import io.jshmem.runtime.team.TeamLinks;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.runtime.team.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;

/**
 * Collectives over links, which push their data in pieces with no round between. The members have agreed. Where a team
 * spans nodes that have several members, one of each node works across the network, except in an all-to-all or a scan.
 */
final class Pipelines {
    private static final long SHORTEST_CHUNK = 256 << 10;
    private static final long LONGEST_CHUNK = 4 << 20;

    /** A stretch of a buffer. */
    record Block(Buffer buffer, long at, long bytes) {}

    private final TeamLinks links;
    private final Topology topology;
    private final int[] group;
    private final int myPlace;
    private final int me;
    private final int size;

    Pipelines(TeamState team) {
        links = team.links();
        topology = team.topology();
        group = topology.group();
        me = team.members().myRank();
        size = team.members().size();
        myPlace = Arrays.binarySearch(group, me);
    }

    /** A pipelined binary tree of the nodes, with one below it in each node. The root's data is in {@code src}. */
    void broadcast(Buffer dest, Buffer src, long bytes, int root) {
        int[] leaders = topology.leaders();
        int top = topology.leaderIndexOf(root);
        int ours = topology.leaderIndexOf(me);
        int head = ours == top ? Arrays.binarySearch(group, root) : 0;
        Tree tree = new Tree();
        if (myPlace == head) {
            tree.join(leaders.length, ours, top, index -> index == top ? root : leaders[index]);
        }
        tree.join(group.length, myPlace, head, index -> group[index]);
        tree.pass(me == root ? src : dest, bytes);
    }

    /** Rabenseifner's algorithm: a reduce-scatter by recursive halving, and an all-gather by recursive doubling. */
    void allReduce(Accumulator sums, Buffer dest, Buffer src, long bytes) {
        if (topology.isOneGroup()) {
            new Halving(sums, dest, group, myPlace, true).run(src, bytes);
            return;
        }
        if (group.length > 1) {
            new Halving(sums, dest, group, myPlace, false).run(src, bytes);
        }
        if (topology.leads()) {
            new Halving(sums, dest, topology.leaders(), topology.leaderIndex(), true)
                    .run(group.length > 1 ? dest : src, bytes);
        }
        spreadInGroup(dest, bytes);
    }

    /** Each member's part lies in {@code all} already. {@code starts} gives their places by rank, and then their end. */
    void allGather(Buffer all, IntToLongFunction starts) {
        if (topology.isOneGroup() || !topology.hasConsecutiveGroups()) {
            links.allGather(size, me, rank -> rank, all, starts);
            return;
        }
        for (int i = 1; i < group.length; i++) {
            long at = starts.applyAsLong(group[i]);
            long bytes = starts.applyAsLong(group[i] + 1) - at;
            links.exchange(
                    i == myPlace ? group[0] : NOBODY, all, at, bytes, myPlace == 0 ? group[i] : NOBODY, all, at, bytes);
        }
        int[] leaders = topology.leaders();
        if (topology.leads()) {
            links.allGather(
                    leaders.length,
                    topology.leaderIndex(),
                    index -> leaders[index],
                    all,
                    index -> starts.applyAsLong(index < leaders.length ? leaders[index] : size));
        }
        spreadInGroup(all, starts.applyAsLong(size));
    }

    /**
     * Pairwise exchange with the other members. Short blocks all leave first, so that they do not wait for one another.
     *
     * @param inPlace whether on any member each block arrives where the one for its sender lies
     */
    void allToAll(IntFunction<Block> incoming, IntFunction<Block> outgoing, boolean inPlace) {
        for (int turn = 1; turn < size; turn++) {
            Block out = outgoing.apply((me + turn) % size);
            links.send((me + turn) % size, out.buffer, out.at, out.bytes <= EAGER_BYTES ? out.bytes : 0);
        }
        for (int turn = 0; turn < size; turn++) {
            int partner = (turn + size - me) % size;
            if (partner == me) {
                continue;
            }
            Block out = outgoing.apply(partner);
            Block in = incoming.apply(partner);
            long unsent = out.bytes <= EAGER_BYTES ? 0 : out.bytes;
            if (inPlace && unsent > 0) {
                swap(partner, in, out);
            } else {
                links.exchange(partner, out.buffer, out.at, unsent, partner, in.buffer, in.at, in.bytes);
            }
        }
    }

    /** Bruck's all-to-all, for many short blocks: in each of log2 N steps, those whose distance has that bit move on. */
    void allToAllOfShortBlocks(Buffer dest, Buffer src, int each) {
        byte[] blocks = new byte[size * each];
        byte[] leaving = new byte[(size / 2 + 1) * each];
        byte[] arriving = new byte[leaving.length];
        Buffer rotated = ArrayBuffer.of(blocks);
        rotated.copyFrom(0, src, (long) me * each, (long) (size - me) * each);
        rotated.copyFrom((long) (size - me) * each, src, 0, (long) me * each);
        for (int bit = 1; bit < size; bit *= 2) {
            int bytes = 0;
            for (int distance = bit; distance < size; distance = (distance + 1) | bit, bytes += each) {
                System.arraycopy(blocks, distance * each, leaving, bytes, each);
            }
            int from = (me + size - bit) % size;
            links.exchange(
                    (me + bit) % size, ArrayBuffer.of(leaving), 0, bytes, from, ArrayBuffer.of(arriving), 0, bytes);
            for (int distance = bit, at = 0; distance < size; distance = (distance + 1) | bit, at += each) {
                System.arraycopy(arriving, at, blocks, distance * each, each);
            }
        }
        for (int distance = 0; distance < size; distance++) {
            dest.copyFrom((long) ((me + size - distance) % size) * each, rotated, (long) distance * each, each);
        }
    }

    /** Recursive doubling, chunk by chunk. Every operator commutes, so the side on which sums are added is free. */
    void scan(Accumulator sums, Buffer dest, Buffer src, long bytes, boolean inclusive) {
        Buffer through = ArrayBuffer.of(new byte[(int) Math.min(SHORTEST_CHUNK, bytes)]);
        Buffer lower = ArrayBuffer.of(new byte[(int) Math.min(SHORTEST_CHUNK, bytes)]);
        for (long at = 0; at < bytes; at += SHORTEST_CHUNK) {
            long chunk = Math.min(SHORTEST_CHUNK, bytes - at);
            through.copyFrom(0, src, at, chunk);
            for (int step = 1; step < size; step *= 2) {
                int from = me >= step ? me - step : NOBODY;
                links.exchange(me + step < size ? me + step : NOBODY, through, 0, chunk, from, lower, 0, chunk);
                sums.combine(through, 0, lower, 0, from == NOBODY ? 0 : chunk);
                if (!inclusive && from != NOBODY && step == 1) {
                    dest.copyFrom(at, lower, 0, chunk);
                } else if (!inclusive && from != NOBODY) {
                    sums.combine(dest, at, lower, 0, chunk);
                }
            }
            dest.copyFrom(at, through, 0, inclusive ? chunk : 0);
        }
        for (long at = 0; at < bytes && me == 0 && !inclusive; at += sums.blockBytes) {
            sums.loadIdentity(Math.min(sums.blockBytes, bytes - at));
            sums.store(dest, at, Math.min(sums.blockBytes, bytes - at));
        }
    }

    /** Each stretch has left before its replacement is awaited. */
    private void swap(int partner, Block in, Block out) {
        for (long done = 0; done < out.bytes; done += 2 * EAGER_BYTES) {
            long bytes = Math.min(2 * EAGER_BYTES, out.bytes - done);
            links.send(partner, out.buffer, out.at + done, bytes);
            links.receive(partner, in.buffer, in.at + done, bytes);
        }
    }

    private void spreadInGroup(Buffer data, long bytes) {
        Tree tree = new Tree();
        tree.join(group.length, myPlace, 0, index -> group[index]);
        tree.pass(data, bytes);
    }

    /** This member's place in one or more binary trees, of which it may have a parent in only one. */
    private final class Tree {
        private final List<Integer> children = new ArrayList<>();
        private int parent = NOBODY;

        void join(int count, int index, int top, IntUnaryOperator ranks) {
            int number = (index + count - top) % count;
            if (number > 0) {
                parent = ranks.applyAsInt(((number - 1) / 2 + top) % count);
            }
            for (int child = 2 * number + 1; child <= 2 * number + 2 && child < count; child++) {
                children.add(ranks.applyAsInt((child + top) % count));
            }
        }

        void pass(Buffer data, long bytes) {
            long chunk = Math.clamp(Long.highestOneBit(bytes / 16), SHORTEST_CHUNK, LONGEST_CHUNK);
            for (long at = 0; at < bytes; at += chunk) {
                links.receive(parent, data, at, Math.min(chunk, bytes - at));
                for (int child : children) {
                    links.send(child, data, at, Math.min(chunk, bytes - at));
                }
            }
        }
    }

    /**
     * One reduction among two or more {@code ranks}, for all of them or only the first. Each element is computed by one
     * member, so all get the same bits. Those beyond the largest power of two hand their data to a partner.
     */
    private final class Halving {
        private final Accumulator sums;
        private final Buffer dest;
        private final int[] ranks;
        private final int index;
        private final boolean forAll;
        private final int core;

        Halving(Accumulator sums, Buffer dest, int[] ranks, int index, boolean forAll) {
            this.sums = sums;
            this.dest = dest;
            this.ranks = ranks;
            this.index = index;
            this.forAll = forAll;
            core = Integer.highestOneBit(ranks.length);
        }

        void run(Buffer src, long bytes) {
            if (index >= core) {
                links.send(ranks[index - core], src, 0, bytes);
                links.receive(forAll ? ranks[index - core] : NOBODY, dest, 0, bytes);
                return;
            }
            int extra = index + core < ranks.length ? ranks[index + core] : NOBODY;
            links.receive(extra, sums.combining(src, dest), 0, bytes);
            halve(extra == NOBODY ? src : dest, new Share(0, bytes), 1);
            links.send(forAll ? extra : NOBODY, dest, 0, bytes);
        }

        private void halve(Buffer own, Share part, int distance) {
            if (distance == core) {
                return;
            }
            int partner = ranks[index ^ distance];
            boolean lower = (index & distance) == 0;
            Share mine = part.half(lower);
            Share theirs = part.half(!lower);
            Buffer sink = sums.combining(own, dest);
            links.exchange(partner, own, theirs.start(), theirs.bytes(), partner, sink, mine.start(), mine.bytes());
            halve(dest, mine, 2 * distance);
            if (forAll || index < 2 * distance) {
                int to = forAll || !lower ? partner : NOBODY;
                int from = forAll || lower ? partner : NOBODY;
                links.exchange(to, dest, mine.start(), mine.bytes(), from, dest, theirs.start(), theirs.bytes());
            }
        }
    }
}
