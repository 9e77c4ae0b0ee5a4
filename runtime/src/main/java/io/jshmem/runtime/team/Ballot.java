package io.jshmem.runtime.team;

import io.jshmem.runtime.link.Words;
import java.nio.LongBuffer;

/**
 * What a member says in one round, and what the members heard so far add up to. It is the same in shared memory and on a
 * link, and with few words and a short attachment it is one cache line:
 *
 * <pre>
 * | round:4 attachment's length:4 | signature | payload: up to 5 words | attachment |
 * </pre>
 *
 * In shared memory the first word is written last. Places count words.
 */
public final class Ballot {
    public static final int MOST_WORDS = 5;

    static final int PAYLOAD = 2;

    private static final int SIGNATURE = 1;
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

    /** Where the attachment starts, in bytes, after so many words of payload. */
    static int bytesBefore(int words) {
        return (PAYLOAD + words) * Long.BYTES;
    }

    static boolean isThere(LongBuffer memory, int at, int round) {
        return (int) (Words.getAcquire(memory, at) >>> Integer.SIZE) == round;
    }

    static int attachedBytes(LongBuffer memory, int at) {
        return (int) memory.get(at);
    }

    static long wordOf(LongBuffer memory, int at, int word) {
        return memory.get(at + PAYLOAD + word);
    }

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

    int byteSize() {
        return bytesBefore(words);
    }

    void write(LongBuffer memory, int at, int round, int attachedBytes) {
        memory.put(at + SIGNATURE, agreed ? expected : MISMATCH);
        for (int word = 0; word < words; word++) {
            memory.put(at + PAYLOAD + word, payload[word]);
        }
        Words.setRelease(memory, at, (long) round << Integer.SIZE | attachedBytes);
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
    void adopt(LongBuffer theirs) {
        agreed &= theirs.get(SIGNATURE) == expected;
        for (int word = 0; word < words; word++) {
            payload[word] = wordOf(theirs, 0, word);
        }
    }

    /** Adds another's ballot to ours. Both sides of an exchange combine in rank order, and so get the same bits. */
    void add(LongBuffer theirs, boolean theirsIsLower) {
        agreed &= theirs.get(SIGNATURE) == expected;
        for (int word = 0; word < words; word++) {
            long other = wordOf(theirs, 0, word);
            payload[word] = theirsIsLower
                    ? combiner.combine(word, other, payload[word])
                    : combiner.combine(word, payload[word], other);
        }
    }
}
