package io.jshmem.runtime.team;

import io.jshmem.runtime.link.Conversation;
import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The leaders' part of a round, by recursive doubling. A plain ballot is put into the partner's scratch, and one with a
 * {@link Rider} goes by link. A step watches both ways, since the partner may be in another collective by mistake.
 */
final class LeaderExchange {
    private static final int RECORD_WORDS = (int) ScratchPool.RECORD_BYTES / Long.BYTES;

    private final TeamState team;
    private final TeamScratch scratch;
    private final int[] leaders;
    private final int me;

    /** A ballot, and after it the length of its rider's bytes. */
    private final long[] words = new long[RECORD_WORDS + 1];

    private final MemorySegment header = MemorySegment.ofArray(words);
    private final MemorySegment record = header.asSlice(0, ScratchPool.RECORD_BYTES);
    private final LongBuffer recordWords = LongBuffer.wrap(words);
    private final LongBuffer own;

    /** For even and odd rounds, as a partner may be one round ahead. None where ballots carry no data. */
    private final List<Conversation> conversations;

    private long round;
    private @Nullable Rider rider;

    LeaderExchange(TeamState team, TeamScratch scratch) {
        this.team = team;
        this.scratch = scratch;
        own = Ballot.wordsOf(scratch.own());
        leaders = team.topology().leaders();
        me = team.topology().leaderIndex();
        conversations = team.carriesRiders() ? List.of(team.converse(1), team.converse(2)) : List.of();
    }

    /** Leaders beyond the largest power of two hand their ballot to a partner first, and get the result from it. */
    void run(Ballot ballot, long thisRound, @Nullable Rider thisRider) {
        round = thisRound;
        rider = thisRider;
        int core = Integer.highestOneBit(leaders.length);
        if (me >= core) {
            send(ballot, me - core, 0, Rider.HAND_IN);
            receive(ballot, me - core, 0, Rider.HAND_BACK);
            return;
        }
        boolean hasPartner = me + core < leaders.length;
        if (hasPartner) {
            receive(ballot, me + core, 0, Rider.HAND_IN);
        }
        for (int distance = 1, step = 1; distance < core; distance *= 2, step++) {
            send(ballot, me ^ distance, step, distance);
            receive(ballot, me ^ distance, step, distance);
        }
        if (hasPartner) {
            send(ballot, me + core, 0, Rider.HAND_BACK);
        }
    }

    void close() {
        conversations.forEach(Conversation::close);
    }

    private void send(Ballot ballot, int leader, int step, int distance) {
        ballot.writeSealed(recordWords, round);
        Rider riding = rider;
        if (riding == null || !ballot.isAgreed()) {
            scratch.put(leaders[leader], inbox(step), record);
            return;
        }
        MemorySegment bytes = riding.outgoing(distance);
        words[RECORD_WORDS] = bytes.byteSize();
        int pe = team.members().pe(leaders[leader]);
        Conversation conversation = conversations.get((int) round & 1);
        conversation.write(pe, header);
        conversation.write(pe, bytes);
        conversation.flush(pe);
    }

    private void receive(Ballot ballot, int leader, int step, int distance) {
        int at = Ballot.place(inbox(step));
        Conversation.Source link = conversations.isEmpty()
                ? null
                : conversations.get((int) round & 1).from(team.members().pe(leaders[leader]));
        team.await(() -> Ballot.isThereWhole(own, at, round) || (link != null && link.hasBytes()), link != null);
        // A partner that put this round's ballot sends nothing in this conversation until we have cast our next.
        if (link == null || !link.hasBytes()) {
            count(ballot, own, at, leader, distance);
            return;
        }
        link.read(header);
        count(ballot, recordWords, 0, leader, distance);
        int bytes = (int) words[RECORD_WORDS];
        Rider riding = rider;
        if (riding != null && ballot.isAgreed()) {
            link.read(riding.roomFor(bytes));
            riding.merge(distance, leader < me);
        } else {
            link.read(MemorySegment.ofArray(new byte[bytes]));
        }
    }

    private void count(Ballot ballot, LongBuffer memory, int at, int leader, int distance) {
        if (distance == Rider.HAND_BACK) {
            ballot.adopt(memory, at);
        } else {
            ballot.add(memory, at, leader < me);
        }
    }

    private long inbox(int step) {
        return ScratchPool.INBOX + (2L * step + (round & 1)) * ScratchPool.RECORD_BYTES;
    }
}
