package io.jshmem.runtime.team;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.memheap.PeerKey;
import io.jshmem.runtime.progress.ComponentErrors;
import io.jshmem.runtime.progress.Health;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.spml.Channel;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntUnaryOperator;

/** The scratch slots of one team's members, by rank: ours to write, and theirs to read or put into. */
final class TeamScratch {
    private final ScratchPool pool;
    private final Members members;
    private final IntUnaryOperator slotOf;
    private final Channel channel;
    private final Health health;
    private final MemorySegment own;

    TeamScratch(ScratchPool pool, Members members, IntUnaryOperator slotOf, Channel channel, Health health) {
        this.pool = pool;
        this.members = members;
        this.slotOf = slotOf;
        this.channel = channel;
        this.health = health;
        own = pool.local(slotOf.applyAsInt(members.myRank()));
    }

    MemorySegment own() {
        return own;
    }

    int myRank() {
        return members.myRank();
    }

    long table() {
        return pool.table();
    }

    /** The slot of a member of our own group. */
    MemorySegment mapped(int rank) {
        return pool.within(Objects.requireNonNull(key(rank).memory()), slotOf.applyAsInt(rank));
    }

    void put(int rank, long at, MemorySegment source) {
        channel.put(key(rank), pool.offsetOf(slotOf.applyAsInt(rank)) + at, source);
    }

    /** Reads {@code wordsEach} longs from the slots of {@code count} members. */
    long[] readWords(int count, IntUnaryOperator ranks, long at, int wordsEach) {
        long[] words = new long[count * wordsEach];
        long bytesEach = (long) wordsEach * Long.BYTES;
        for (int i = 0; i < count; i++) {
            startGet(ranks.applyAsInt(i), at, MemorySegment.ofArray(words).asSlice(i * bytesEach, bytesEach));
        }
        channel.quiet();
        return words;
    }

    /** Leaves a text, cut to fit, that the other members may read after the next round. */
    void writeNote(String text) {
        byte[] note = Arrays.copyOf(text.getBytes(UTF_8), (int) ScratchPool.NOTE_BYTES);
        note[note.length - 1] = 0;
        MemorySegment.copy(note, 0, own, JAVA_BYTE, ScratchPool.NOTE, note.length);
    }

    String readNote(int rank) {
        MemorySegment note = MemorySegment.ofArray(new byte[(int) ScratchPool.NOTE_BYTES]);
        startGet(rank, ScratchPool.NOTE, note);
        channel.quiet();
        return note.getString(0);
    }

    void giveBack() {
        pool.giveBack(slotOf.applyAsInt(members.myRank()));
    }

    private void startGet(int rank, long at, MemorySegment destination) {
        channel.getNbi(key(rank), pool.offsetOf(slotOf.applyAsInt(rank)) + at, destination);
    }

    private PeerKey key(int rank) {
        try {
            return pool.segment().peer(members.pe(rank));
        } catch (ComponentException e) {
            throw ComponentErrors.translate(health, e);
        }
    }
}
