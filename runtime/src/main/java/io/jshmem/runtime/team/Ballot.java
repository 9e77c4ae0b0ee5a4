package io.jshmem.runtime.team;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * What a member says in one round, and what the members heard so far add up to. In memory it is one cache line:
 *
 * <pre>
 * | round | signature | payload: 5 words | checksum |
 * </pre>
 *
 * Within a node the round's number is written last. On the network no order holds within a put, so the checksum tells
 * when all of it is there.
 */
public final class Ballot {
    public static final int MOST_WORDS = 5;

    static final long PAYLOAD = 2L * Long.BYTES;

    private static final long SIGNATURE = Long.BYTES;
    private static final long CHECKSUM = PAYLOAD + MOST_WORDS * Long.BYTES;
    private static final long MISMATCH = 0;
    private static final VarHandle WORD = JAVA_LONG.varHandle();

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

    static boolean isThere(MemorySegment memory, long at, long round) {
        return (long) WORD.getAcquire(memory, at) == round;
    }

    static boolean isThereWhole(MemorySegment memory, long at, long round) {
        boolean whole = isThere(memory, at, round) && memory.get(JAVA_LONG, at + CHECKSUM) == checksum(memory, at);
        VarHandle.acquireFence();
        return whole;
    }

    void write(MemorySegment memory, long at, long round) {
        memory.set(JAVA_LONG, at + SIGNATURE, agreed ? expected : MISMATCH);
        for (int word = 0; word < words; word++) {
            memory.set(JAVA_LONG, at + PAYLOAD + (long) word * Long.BYTES, payload[word]);
        }
        WORD.setRelease(memory, at, round);
    }

    void writeSealed(MemorySegment memory, long round) {
        write(memory, 0, round);
        memory.set(JAVA_LONG, CHECKSUM, checksum(memory, 0));
    }

    /** Combines the ballots in {@code slots} in order, with ours standing in for the one at {@code ourSlot}. */
    void count(MemorySegment[] slots, long at, int ourSlot) {
        for (int slot = 0; slot < slots.length; slot++) {
            agreed &= slot == ourSlot || slots[slot].get(JAVA_LONG, at + SIGNATURE) == expected;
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
    void adopt(MemorySegment memory, long at) {
        agreed &= memory.get(JAVA_LONG, at + SIGNATURE) == expected;
        for (int word = 0; word < words; word++) {
            payload[word] = wordOf(memory, at, word);
        }
    }

    /** Adds another's ballot to ours. Both sides of an exchange combine in rank order, and so get the same bits. */
    void add(MemorySegment memory, long at, boolean theirsIsLower) {
        agreed &= memory.get(JAVA_LONG, at + SIGNATURE) == expected;
        for (int word = 0; word < words; word++) {
            long theirs = wordOf(memory, at, word);
            payload[word] = theirsIsLower
                    ? combiner.combine(word, theirs, payload[word])
                    : combiner.combine(word, payload[word], theirs);
        }
    }

    private static long wordOf(MemorySegment memory, long at, int word) {
        return memory.get(JAVA_LONG, at + PAYLOAD + (long) word * Long.BYTES);
    }

    private static long checksum(MemorySegment memory, long at) {
        long sum = 0;
        for (long offset = 0; offset < CHECKSUM; offset += Long.BYTES) {
            sum = Signature.mix(sum, memory.get(JAVA_LONG, at + offset));
        }
        return sum;
    }
}
