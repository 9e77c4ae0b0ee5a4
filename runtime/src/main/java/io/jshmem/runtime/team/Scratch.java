package io.jshmem.runtime.team;

import io.jshmem.memheap.PeerKey;
import io.jshmem.runtime.job.Failures;
import io.jshmem.runtime.job.Health;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.spml.Channel;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.IntUnaryOperator;

/** The slots of one team's members, by rank. */
final class Scratch {
    private final ScratchPool pool;
    private final Members members;
    private final IntUnaryOperator slotOf;
    private final Channel channel;
    private final Health health;
    private final MemorySegment own;

    Scratch(ScratchPool pool, Members members, IntUnaryOperator slotOf, Channel channel, Health health) {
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

    /** The data is there after {@link #complete()}. */
    void startGet(int rank, long at, MemorySegment destination) {
        channel.getNbi(key(rank), pool.offsetOf(slotOf.applyAsInt(rank)) + at, destination);
    }

    void complete() {
        channel.quiet();
    }

    void giveBack() {
        pool.giveBack(slotOf.applyAsInt(members.myRank()));
    }

    private PeerKey key(int rank) {
        try {
            return pool.segment().peer(members.pe(rank));
        } catch (ComponentException e) {
            throw Failures.translate(health, e);
        }
    }
}
