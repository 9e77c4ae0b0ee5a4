package io.jshmem.runtime.team;

import static io.jshmem.runtime.team.ScratchPool.APART;
import static io.jshmem.runtime.team.ScratchPool.ARRIVAL_BELL;
import static io.jshmem.runtime.team.ScratchPool.FAREWELLS;
import static io.jshmem.runtime.team.ScratchPool.OWN;
import static io.jshmem.runtime.team.ScratchPool.RELEASE_BELL;
import static io.jshmem.runtime.team.ScratchPool.RESULT;

import io.jshmem.runtime.progress.Bell;
import io.jshmem.runtime.progress.ProgressLoop;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.CpuAtomics;
import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A team's rounds, in each of which all members' ballots are combined and everybody learns the outcome: the barrier under every
 * collective. In a small team on one node each member reads all ballots. Otherwise each leader reads its group's, the
 * leaders exchange by recursive doubling, and each group reads its leader's result.
 */
final class Rounds {
    /** Beyond this, reading every ballot costs more than the second hop through a leader. */
    private static final int MOST_READING_ALL = 32;

    private final TeamScratch scratch;
    private final Topology topology;
    private final ProgressLoop waits;
    private final TeamState team;
    private final boolean everyoneReadsAll;
    private final MemorySegment own;

    /** The slots that we read: our group's, or only our leader's. */
    private final MemorySegment[] slots;

    private final LongBuffer ownWords;
    private final LongBuffer[] slotWords;

    /** Which of them is ours, or -1. We skip it: once a peer has read that cache line, reading it again is a miss. */
    private final int ourSlot;

    private final Bell arrival;
    private final Bell release;
    private final @Nullable LeaderExchange exchange;
    private long round;

    Rounds(TeamScratch scratch, TeamState team) {
        this.scratch = scratch;
        topology = team.topology();
        waits = team.services().waits();
        this.team = team;
        int[] group = topology.group();
        everyoneReadsAll = topology.isOneGroup() && group.length <= MOST_READING_ALL;
        own = scratch.own();
        slots = new MemorySegment[everyoneReadsAll || topology.leads() ? group.length : 1];
        ownWords = Ballot.wordsOf(own);
        slotWords = new LongBuffer[slots.length];
        for (int i = 0; i < slots.length; i++) {
            slots[i] = group.length == 1 ? own : scratch.mapped(group[i]);
            slotWords[i] = Ballot.wordsOf(slots[i]);
        }
        ourSlot = everyoneReadsAll || topology.leads() ? Arrays.binarySearch(group, scratch.myRank()) : -1;
        arrival = new Bell(slots[0], ARRIVAL_BELL);
        release = new Bell(slots[0], RELEASE_BELL);
        exchange = topology.leads() && !topology.isOneGroup() ? new LeaderExchange(team, scratch) : null;
    }

    /** Where each member's own ballot of the last round stays, until we enter the next. */
    int lastBallot() {
        return Ballot.place(OWN + (round & 1) * APART);
    }

    /** Whether each member reads all ballots itself, and so may read all stages too. */
    boolean everyoneReadsAll() {
        return everyoneReadsAll;
    }

    /** Our stage for the round that is {@code ahead} of the last one. */
    MemorySegment ownStage(int ahead) {
        return stageIn(own, round + ahead);
    }

    /** The last round's stage of the member at {@code index} in our group, whose slot we read. */
    MemorySegment stageOf(int index) {
        return stageIn(slots[index], round);
    }

    /** A word of the ballot that the member at {@code index} in our group, whose slot we read, cast in the last round. */
    long wordOf(int index, int word) {
        return Ballot.wordOf(slotWords[index], lastBallot(), word);
    }

    /** Casts our ballot. Work that needs no other member can follow, while it travels. */
    void cast(Ballot ballot) {
        round++;
        ballot.write(ownWords, lastBallot(), round);
    }

    /** Waits for the other members, and leaves the outcome in {@code ballot}. */
    void conclude(Ballot ballot, @Nullable Rider rider) {
        int result = Ballot.place(RESULT + (round & 1) * APART);
        if (everyoneReadsAll) {
            gather(ballot, lastBallot(), release);
            release.ring();
        } else if (topology.leads()) {
            gather(ballot, lastBallot(), arrival);
            if (rider != null && ballot.isAgreed()) {
                rider.load();
            }
            if (exchange != null) {
                exchange.run(ballot, round, rider);
            }
            if (rider != null && ballot.isAgreed()) {
                rider.store();
            }
            ballot.write(ownWords, result, round);
            release.ring();
        } else {
            arrival.ring();
            gather(ballot, result, release);
        }
    }

    /** After the last round: waits until no neighbour reads our slot any more, so that it can be reused. */
    void leave() {
        if (exchange != null) {
            exchange.close();
        }
        int[] group = topology.group();
        for (int i = 0; i < group.length; i++) {
            MemorySegment slot = group.length == 1 ? own : scratch.mapped(group[i]);
            CpuAtomics.apply(slot, FAREWELLS, AtomicOp.ADD, Long.BYTES, 1, 0);
        }
        waits.await(new CollectiveWait(team) {
            @Override
            public boolean isOver() {
                return CpuAtomics.apply(own, FAREWELLS, AtomicOp.READ, Long.BYTES, 0, 0) == group.length;
            }
        });
    }

    private static MemorySegment stageIn(MemorySegment slot, long round) {
        return slot.asSlice(ScratchPool.STAGE + (round & 1) * Stages.BYTES, Stages.BYTES);
    }

    private void gather(Ballot ballot, int at, Bell bell) {
        int arrived = arrivedFrom(0, at);
        for (int looks = waits.looksBeforeWaiting(); arrived < slots.length && looks > 0; looks--) {
            // A look takes the cache line from the peer that is about to write it, so looking too often delays it.
            Thread.onSpinWait();
            arrived = arrivedFrom(arrived, at);
        }
        if (arrived < slots.length) {
            waits.await(new Arrivals(at, bell));
        }
        ballot.count(slotWords, at, ourSlot);
    }

    /** The first slot, from {@code next} on, whose ballot is not there yet. */
    private int arrivedFrom(int next, int at) {
        while (next < slots.length && (next == ourSlot || Ballot.isThere(slotWords[next], at, round))) {
            next++;
        }
        return next;
    }

    private final class Arrivals extends CollectiveWait {
        private final int at;
        private final Bell bell;
        private int arrived;

        Arrivals(int at, Bell bell) {
            super(team);
            this.at = at;
            this.bell = bell;
        }

        @Override
        public boolean isOver() {
            arrived = arrivedFrom(arrived, at);
            return arrived == slots.length;
        }

        @Override
        public Bell bell() {
            return bell;
        }
    }
}
