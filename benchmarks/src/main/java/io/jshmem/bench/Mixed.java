package io.jshmem.bench;

import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricBytes;
import io.jshmem.SymmetricDoubles;
import io.jshmem.SymmetricFloats;
import io.jshmem.SymmetricInts;
import io.jshmem.SymmetricLongs;
import io.jshmem.SymmetricShorts;
import java.util.stream.IntStream;

/**
 * Scalar operations as a real program has them, where the JIT cannot assume one type, one target or one transport.
 *
 * <p>An iteration picks a PE and a slot, and applies the operation to every type that has it in C: six for puts and
 * gets, two for fetch-add, one for compare-and-swap. First every loop runs against every PE of the job, remote ones
 * too. The timed loop, the same code, then targets the PEs of PE 0's node.
 */
final class Mixed extends Kernel {
    private static final int SLOTS = 256;
    private static final int TYPES = 6;

    enum Operation {
        PUT,
        PUT_QUIET,
        GET,
        FETCH_ADD,
        COMPARE_SWAP
    }

    private final SymmetricBytes bytes = owned(shmem.allocateBytes(SLOTS, CACHE_LINE));
    private final SymmetricShorts shorts = owned(shmem.allocateShorts(SLOTS, CACHE_LINE));
    private final SymmetricInts ints = owned(shmem.allocateInts(SLOTS, CACHE_LINE));
    private final SymmetricLongs longs = owned(shmem.allocateLongs(SLOTS, CACHE_LINE));
    private final SymmetricFloats floats = owned(shmem.allocateFloats(SLOTS, CACHE_LINE));
    private final SymmetricDoubles doubles = owned(shmem.allocateDoubles(SLOTS, CACHE_LINE));
    private final Operation operation;
    private final int[] neighbours;

    /** The iterations so far. Iteration i takes slot {@code i % SLOTS}, on its visit number {@code i / SLOTS}. */
    private long done;

    private long fetched;

    Mixed(Shmem shmem, Operation operation) {
        super(shmem);
        this.operation = operation;
        neighbours = targets(IntStream.range(0, shmem.shared().nPes())
                .map(pe -> shmem.shared().translate(pe, shmem.world()))
                .toArray());
        if (me == 0) {
            int[] everyone = targets(IntStream.range(0, pes).toArray());
            for (Operation each : Operation.values()) {
                run(each, everyone, 0, SLOTS);
            }
        }
        shmem.barrierAll();
        byte initial = (byte) (operation == Operation.GET ? 1 : 0);
        bytes.fill(initial);
        shorts.fill(initial);
        ints.fill(initial);
        longs.fill(initial);
        floats.fill(initial);
        doubles.fill(initial);
    }

    /** A PE for each slot, in no simple order. */
    private static int[] targets(int[] candidates) {
        return IntStream.range(0, SLOTS)
                .map(slot -> candidates[((slot * slot * 0x9E3779B1) >>> 16) % candidates.length])
                .toArray();
    }

    @Override
    void run(long n) {
        fetched += run(operation, neighbours, done, done + n);
        done += n;
    }

    private long run(Operation chosen, int[] targets, long from, long to) {
        return switch (chosen) {
            case PUT -> put(targets, from, to);
            case PUT_QUIET -> putQuiet(targets, from, to);
            case GET -> get(targets, from, to);
            case FETCH_ADD -> fetchAdd(targets, from, to);
            case COMPARE_SWAP -> compareSwap(targets, from, to);
        };
    }

    private long put(int[] targets, long from, long to) {
        for (long i = from; i < to; i++) {
            int slot = slot(i);
            int pe = targets[slot];
            byte value = value(i);
            bytes.on(pe).put(slot, value);
            shorts.on(pe).put(slot, value);
            ints.on(pe).put(slot, value);
            longs.on(pe).put(slot, value);
            floats.on(pe).put(slot, value);
            doubles.on(pe).put(slot, value);
            if (slot == SLOTS - 1) {
                shmem.quiet();
            }
        }
        shmem.quiet();
        return 0;
    }

    private long putQuiet(int[] targets, long from, long to) {
        for (long i = from; i < to; i++) {
            int slot = slot(i);
            int pe = targets[slot];
            byte value = value(i);
            bytes.on(pe).put(slot, value);
            shmem.quiet();
            shorts.on(pe).put(slot, value);
            shmem.quiet();
            ints.on(pe).put(slot, value);
            shmem.quiet();
            longs.on(pe).put(slot, value);
            shmem.quiet();
            floats.on(pe).put(slot, value);
            shmem.quiet();
            doubles.on(pe).put(slot, value);
            shmem.quiet();
        }
        return 0;
    }

    private long get(int[] targets, long from, long to) {
        long sum = 0;
        for (long i = from; i < to; i++) {
            int slot = slot(i);
            int pe = targets[slot];
            sum += bytes.on(pe).get(slot);
            sum += shorts.on(pe).get(slot);
            sum += ints.on(pe).get(slot);
            sum += longs.on(pe).get(slot);
            sum += (long) floats.on(pe).get(slot);
            sum += (long) doubles.on(pe).get(slot);
        }
        return sum;
    }

    private long fetchAdd(int[] targets, long from, long to) {
        long sum = 0;
        for (long i = from; i < to; i++) {
            int slot = slot(i);
            int pe = targets[slot];
            sum += ints.on(pe).fetchAdd(slot, 1);
            sum += longs.on(pe).fetchAdd(slot, 1);
        }
        return sum;
    }

    /** On longs only, as the C peer's form for ints crashes. */
    private long compareSwap(int[] targets, long from, long to) {
        long sum = 0;
        for (long i = from; i < to; i++) {
            int slot = slot(i);
            int pe = targets[slot];
            long visit = i / SLOTS; // what the slot holds, so that every swap succeeds
            sum += longs.on(pe).compareSwap(slot, visit, visit + 1);
        }
        return sum;
    }

    private static int slot(long i) {
        return (int) (i % SLOTS);
    }

    /** Never 0, different on each visit to a slot, and exact in every type. */
    private static byte value(long i) {
        return (byte) (1 + i / SLOTS % 64);
    }

    @Override
    boolean isCorrect(long total, long last) {
        long expectedInSlots = 0;
        long expectedFetched = 0;
        long inSlots = 0;
        for (int slot = 0; slot < SLOTS; slot++) {
            long visits = Math.ceilDiv(total - slot, SLOTS);
            switch (operation) {
                case PUT, PUT_QUIET -> expectedInSlots += visits == 0 ? 0 : TYPES * value((visits - 1) * SLOTS);
                case GET -> {
                    expectedInSlots += (long) TYPES * pes;
                    expectedFetched += TYPES * visits;
                }
                case FETCH_ADD, COMPARE_SWAP -> {
                    int types = operation == Operation.FETCH_ADD ? 2 : 1;
                    expectedInSlots += types * visits;
                    expectedFetched += types * (visits * (visits - 1) / 2);
                }
            }
            inSlots += longs.get(slot) + ints.get(slot) + shorts.get(slot) + bytes.get(slot);
            inSlots += (long) floats.get(slot) + (long) doubles.get(slot);
        }
        return shmem.world().allReduce(Op.SUM, inSlots) == expectedInSlots && (me != 0 || fetched == expectedFetched);
    }
}
