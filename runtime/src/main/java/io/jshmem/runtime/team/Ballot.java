package io.jshmem.runtime.team;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * What a member says in one round, and what the members heard so far add up to. In memory it is one cache line:
 *
 * <pre>
 * | round | signature | payload: 5 words | checksum |
 * </pre>
 *
 * Within a node the round's number is written last. On the network no order holds within a put, so the checksum tells
 * when all of it is there. Places count words.
 */
public final class Ballot {
    public static final int MOST_WORDS = 5;

    static final int PAYLOAD = 2;

    private static final int SIGNATURE = 1;
    private static final int CHECKSUM = PAYLOAD + MOST_WORDS;
    private static final long MISMATCH = 0;

    /** Combines two members' payloads word by word; {@code lower} is that of the lower ranks. */
    @FunctionalInterface
    public interface Combiner {
        long combine(int word, long lower, long higher);
    }

    final long[] payload = new long[MOST_WORDS];
    private long expected;
    private boolean agreed;
    private int words;
    private Combiner combiner = (_, lower, _) -> lower;

    void begin(long signature, int words, Combiner combiner) {
        this.expected = signature == MISMATCH ? 1 : signature;
        this.agreed = true;
        this.words = words;
        this.combiner = combiner;
    }

    /** Whether all heard so far have our signature. */
    boolean isAgreed() {
        return agreed;
    }

    /** A job's first rounds run before the JIT has optimised them, and a buffer is then far quicker than a segment. */
    static LongBuffer wordsOf(MemorySegment slot) {
        return slot.asByteBuffer().order(ByteOrder.nativeOrder()).asLongBuffer();
    }

    static int place(long offset) {
        return (int) offset / Long.BYTES;
    }

    static boolean isThere(LongBuffer memory, int at, long round) {
        long seen = memory.get(at);
        VarHandle.acquireFence();
        return seen == round;
    }

    static boolean isThereWhole(LongBuffer memory, int at, long round) {
        boolean whole = isThere(memory, at, round) && memory.get(at + CHECKSUM) == checksum(memory, at);
        VarHandle.acquireFence();
        return whole;
    }

    void write(LongBuffer memory, int at, long round) {
        memory.put(at + SIGNATURE, agreed ? expected : MISMATCH);
        for (int word = 0; word < words; word++) {
            memory.put(at + PAYLOAD + word, payload[word]);
        }
        VarHandle.releaseFence();
        memory.put(at, round);
    }

    void writeSealed(LongBuffer memory, long round) {
        write(memory, 0, round);
        memory.put(CHECKSUM, checksum(memory, 0));
    }

    /** Combines the ballots in {@code slots} in order, with ours standing in for the one at {@code ourSlot}. */
    void count(LongBuffer[] slots, int at, int ourSlot) {
        for (int slot = 0; slot < slots.length; slot++) {
            agreed &= slot == ourSlot || slots[slot].get(at + SIGNATURE) == expected;
        }
        for (int word = 0; word < words; word++) {
            long ours = payload[word];
            long sum = ourSlot == 0 ? ours : wordOf(slots[0], at, word);
            for (int slot = 1; slot < slots.length; slot++) {
                sum = combiner.combine(word, sum, slot == ourSlot ? ours : wordOf(slots[slot], at, word));
            }
            payload[word] = sum;
        }
    }

    /** Takes another's ballot in place of ours. */
    void adopt(LongBuffer memory, int at) {
        agreed &= memory.get(at + SIGNATURE) == expected;
        for (int word = 0; word < words; word++) {
            payload[word] = wordOf(memory, at, word);
        }
    }

    /** Adds another's ballot to ours. Both sides of an exchange combine in rank order, and so get the same bits. */
    void add(LongBuffer memory, int at, boolean theirsIsLower) {
        agreed &= memory.get(at + SIGNATURE) == expected;
        for (int word = 0; word < words; word++) {
            long theirs = wordOf(memory, at, word);
            payload[word] = theirsIsLower
                    ? combiner.combine(word, theirs, payload[word])
                    : combiner.combine(word, payload[word], theirs);
        }
    }

    static long wordOf(LongBuffer memory, int at, int word) {
        return memory.get(at + PAYLOAD + word);
    }

    private static long checksum(LongBuffer memory, int at) {
        long sum = 0;
        for (int word = 0; word < CHECKSUM; word++) {
            sum = Signature.mix(sum, memory.get(at + word));
        }
        return sum;
    }
}
