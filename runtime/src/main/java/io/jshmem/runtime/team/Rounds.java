package io.jshmem.runtime.team;

import static io.jshmem.runtime.team.ScratchPool.ARRIVAL_BELL;
import static io.jshmem.runtime.team.ScratchPool.BALLOT_BYTES;
import static io.jshmem.runtime.team.ScratchPool.FAREWELLS;
import static io.jshmem.runtime.team.ScratchPool.RELEASE_BELL;

import io.jshmem.runtime.link.Buffer;
import io.jshmem.runtime.link.Words;
import io.jshmem.runtime.progress.Bell;
import io.jshmem.runtime.progress.ProgressLoop;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.CpuAtomics;
import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import java.util.Arrays;

/**
 * A team's rounds, in each of which all members' ballots are combined and everybody learns the outcome: the barrier under every
 * collective. In a small team on one node each member reads all ballots. Otherwise each leader reads its group's, the
 * leaders exchange by recursive doubling over links, and each group reads its leader's result.
 */
final class Rounds {
    final TeamState team;
    final MemorySegment own;
    final Attachments attachments;

    private final Topology topology;
    private final ProgressLoop waits;
    private final boolean allReadAll;
    private final LongBuffer ownWords;

    /** The slots that we read: our group's, or only our leader's. */
    private final Buffer[] slots;

    private final LongBuffer[] slotWords;

    /** Which of them is ours, or -1. We skip it: once a peer has read that cache line, reading it again is a miss. */
    private final int ourSlot;

    private final Bell release;
    private final Bell arrival;
    private final Arrivals arrivals;
    private int round;

    Rounds(TeamState team) {
        this.team = team;
        topology = team.topology();
        waits = team.services().waits();
        allReadAll = topology.allReadAll();
        int[] group = topology.group();
        int me = team.members().myRank();
        own = team.slotOf(me);
        ownWords = Words.of(own);
        slots = new Buffer[allReadAll || topology.leads() ? group.length : 1];
        slotWords = new LongBuffer[slots.length];
        for (int i = 0; i < slots.length; i++) {
            MemorySegment slot = team.slotOf(group[i]);
            slots[i] = Buffer.of(slot);
            slotWords[i] = Words.of(slot);
        }
        ourSlot = allReadAll || topology.leads() ? Arrays.binarySearch(group, me) : -1;
        release = new Bell(team.slotOf(group[0]), RELEASE_BELL);
        arrival = new Bell(team.slotOf(group[0]), ARRIVAL_BELL);
        arrivals = new Arrivals(!allReadAll && topology.leads() ? arrival : release);
        attachments = new Attachments(this, topology);
    }

    /** Where in a slot the last round's ballot lies, in bytes. It stays until we enter the next round. */
    int lastBallot() {
        return (round & 1) * BALLOT_BYTES;
    }

    int nextBallot() {
        return BALLOT_BYTES - lastBallot();
    }

    Buffer slotOf(int index) {
        return slots[index];
    }

    LongBuffer wordsOf(int index) {
        return slotWords[index];
    }

    int attachedBytes(int index) {
        return Ballot.attachedBytes(slotWords[index], lastBallot() / Long.BYTES);
    }

    /** A word of the ballot that a member cast in the last round, where all read all. */
    long wordOf(int rank, int word) {
        return Ballot.wordOf(slotWords[rank], lastBallot() / Long.BYTES, word);
    }

    /** Casts our ballot. Work that needs no other member can follow, while it travels. */
    void cast(Ballot ballot) {
        round++;
        int attached = attachments.seal(team.members().myRank());
        if (allReadAll || !topology.leads()) {
            ballot.write(ownWords, lastBallot() / Long.BYTES, round, attached);
        }
    }

    /** Waits for the other members, and leaves the outcome in {@code ballot}. */
    void conclude(Ballot ballot) {
        if (allReadAll) {
            gather(ballot);
            release.ring();
        } else if (topology.leads()) {
            lead(ballot);
        } else {
            arrival.ring();
            gather(ballot);
        }
    }

    /** After the last round: waits until no neighbour reads our slot any more, so that it can be reused. */
    void leave() {
        int[] group = topology.group();
        for (int rank : group) {
            CpuAtomics.apply(team.slotOf(rank), FAREWELLS, AtomicOp.ADD, Long.BYTES, 1, 0);
        }
        waits.await(new CollectiveWait(team) {
            @Override
            public boolean isOver() {
                return Words.getAcquire(ownWords, FAREWELLS / Long.BYTES) == group.length;
            }
        });
    }

    private void lead(Ballot ballot) {
        try {
            if (slots.length > 1) {
                gather(ballot);
            }
            for (int i = 1; i < slots.length && ballot.isAgreed(); i++) {
                if (attachedBytes(i) > 0) {
                    attachments.mergeMember(topology.group()[i], slots[i], lastBallot(), attachedBytes(i));
                }
            }
            exchange(ballot);
        } catch (RuntimeException | Error e) {
            throw team.abandon(e);
        }
        if (slots.length > 1) {
            int attached =
                    ballot.isAgreed() && attachments.tally.attached > 0 ? attachments.publish(own, lastBallot()) : 0;
            ballot.write(ownWords, lastBallot() / Long.BYTES, round, attached);
            release.ring();
        }
    }

    /** Leaders beyond the largest power of two hand their ballot to a partner first, and get the result from it. */
    private void exchange(Ballot ballot) {
        int[] leaders = topology.leaders();
        int me = topology.leaderIndex();
        int core = Integer.highestOneBit(leaders.length);
        if (me >= core) {
            swap(ballot, leaders[me - core], leaders[me - core]);
            ballot.adopt(attachments.arrived.words);
            attachments.adoptArrived();
            return;
        }
        boolean hasPartner = me + core < leaders.length;
        if (hasPartner) {
            swap(ballot, TeamLinks.NOBODY, leaders[me + core]);
            merge(ballot, false);
        }
        for (int distance = 1; distance < core; distance *= 2) {
            swap(ballot, leaders[me ^ distance], leaders[me ^ distance]);
            merge(ballot, (me & distance) != 0);
        }
        if (hasPartner) {
            swap(ballot, leaders[me + core], TeamLinks.NOBODY);
        }
    }

    private void swap(Ballot ballot, int to, int from) {
        Tally ours = attachments.tally;
        Tally theirs = attachments.arrived;
        int attached = ballot.isAgreed() ? ours.attached : 0;
        ballot.write(ours.words, 0, round, attached);
        team.links().transfer(to, ours, 0, (long) ballot.byteSize() + attached, from, theirs, 0, 0);
        theirs.attached = Ballot.attachedBytes(theirs.words, 0);
    }

    private void merge(Ballot ballot, boolean theirsIsLower) {
        ballot.add(attachments.arrived.words, theirsIsLower);
        if (ballot.isAgreed()) {
            attachments.mergeArrived(theirsIsLower);
        }
    }

    private void gather(Ballot ballot) {
        arrivals.arrived = 0;
        boolean complete = arrivals.isOver();
        for (int looks = waits.looksBeforeWaiting(); !complete && looks > 0; looks--) {
            // A look takes the cache line from the peer that is about to write it, so looking too often delays it.
            Thread.onSpinWait();
            complete = arrivals.isOver();
        }
        if (!complete) {
            waits.await(arrivals);
        }
        ballot.count(slotWords, lastBallot() / Long.BYTES, ourSlot);
    }

    private final class Arrivals extends CollectiveWait {
        private final Bell bell;

        /** The first slot whose ballot is not there yet. */
        int arrived;

        Arrivals(Bell bell) {
            super(team);
            this.bell = bell;
        }

        @Override
        public boolean isOver() {
            int at = lastBallot() / Long.BYTES;
            while (arrived < slots.length && (arrived == ourSlot || Ballot.isThere(slotWords[arrived], at, round))) {
                arrived++;
            }
            return arrived == slots.length;
        }

        @Override
        public Bell bell() {
            return bell;
        }
    }
}
