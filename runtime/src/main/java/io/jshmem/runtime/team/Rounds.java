package io.jshmem.runtime.team;

import static io.jshmem.runtime.team.ScratchPool.APART;
import static io.jshmem.runtime.team.ScratchPool.ARRIVAL_BELL;
import static io.jshmem.runtime.team.ScratchPool.FAREWELLS;
import static io.jshmem.runtime.team.ScratchPool.INBOX;
import static io.jshmem.runtime.team.ScratchPool.OWN;
import static io.jshmem.runtime.team.ScratchPool.RECORD_BYTES;
import static io.jshmem.runtime.team.ScratchPool.RELEASE_BELL;
import static io.jshmem.runtime.team.ScratchPool.RESULT;

import io.jshmem.runtime.progress.Bell;
import io.jshmem.runtime.progress.ProgressLoop;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.CpuAtomics;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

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

    /** Which of them is ours, or -1. We skip it: once a peer has read that cache line, reading it again is a miss. */
    private final int ourSlot;

    private final Bell arrival;
    private final Bell release;
    private final MemorySegment outgoing = MemorySegment.ofArray(new long[(int) RECORD_BYTES / Long.BYTES]);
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
        for (int i = 0; i < slots.length; i++) {
            slots[i] = group.length == 1 ? own : scratch.mapped(group[i]);
        }
        ourSlot = everyoneReadsAll || topology.leads() ? Arrays.binarySearch(group, scratch.myRank()) : -1;
        arrival = new Bell(slots[0], ARRIVAL_BELL);
        release = new Bell(slots[0], RELEASE_BELL);
    }

    /** Where each member's own ballot of the last round stays, until we enter the next. */
    long lastBallot() {
        return OWN + (round & 1) * APART;
    }

    /** Casts our ballot. Work that needs no other member can follow, while it travels. */
    void cast(Ballot ballot) {
        round++;
        ballot.write(own, lastBallot(), round);
    }

    /** Waits for the other members, and leaves the outcome in {@code ballot}. */
    void conclude(Ballot ballot) {
        long result = RESULT + (round & 1) * APART;
        if (everyoneReadsAll) {
            gather(ballot, lastBallot(), release);
            release.ring();
        } else if (topology.leads()) {
            gather(ballot, lastBallot(), arrival);
            exchange(ballot);
            ballot.write(own, result, round);
            release.ring();
        } else {
            arrival.ring();
            gather(ballot, result, release);
        }
    }

    /** After the last round: waits until no neighbour reads our slot any more, so that it can be reused. */
    void leave() {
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

    private void gather(Ballot ballot, long at, Bell bell) {
        int arrived = arrivedFrom(0, at);
        for (int looks = waits.looksBeforeWaiting(); arrived < slots.length && looks > 0; looks--) {
            // A look takes the cache line from the peer that is about to write it, so looking too often delays it.
            Thread.onSpinWait();
            arrived = arrivedFrom(arrived, at);
        }
        if (arrived < slots.length) {
            waits.await(new Arrivals(at, bell));
        }
        ballot.count(slots, at, ourSlot);
    }

    /** Leaders beyond the largest power of two hand their ballot to a partner first, and get the result from it. */
    private void exchange(Ballot ballot) {
        int me = topology.leaderIndex();
        int core = Integer.highestOneBit(topology.leaders().length);
        if (me >= core) {
            send(ballot, me - core, 0);
            ballot.adopt(own, receive(0));
            return;
        }
        boolean hasPartner = me + core < topology.leaders().length;
        if (hasPartner) {
            ballot.add(own, receive(0), false);
        }
        for (int distance = 1, step = 1; distance < core; distance *= 2, step++) {
            send(ballot, me ^ distance, step);
            ballot.add(own, receive(step), (me & distance) != 0);
        }
        if (hasPartner) {
            send(ballot, me + core, 0);
        }
    }

    /** The first slot, from {@code next} on, whose ballot is not there yet. */
    private int arrivedFrom(int next, long at) {
        while (next < slots.length && (next == ourSlot || Ballot.isThere(slots[next], at, round))) {
            next++;
        }
        return next;
    }

    private void send(Ballot ballot, int leader, int step) {
        ballot.writeSealed(outgoing, round);
        scratch.put(topology.leaders()[leader], inbox(step), outgoing);
    }

    private long receive(int step) {
        long at = inbox(step);
        waits.await(new CollectiveWait(team) {
            @Override
            public boolean isOver() {
                return Ballot.isThereWhole(own, at, round);
            }
        });
        return at;
    }

    private long inbox(int step) {
        return INBOX + (2L * step + (round & 1)) * RECORD_BYTES;
    }

    private final class Arrivals extends CollectiveWait {
        private final long at;
        private final Bell bell;
        private int arrived;

        Arrivals(long at, Bell bell) {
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
