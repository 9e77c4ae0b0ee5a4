package io.jshmem.runtime.rma;

import java.util.SplittableRandom;

/**
 * How long the order check holds a write back, and its dice. A peer needs milliseconds to wake up and look, but a loop of
 * a million puts cannot pay that each time. So holds come out of a purse that the passing time refills: a rare write is
 * held for long, and a correct program takes about twice as long at worst.
 */
public final class Patience {
    private static final long LONGEST_HOLD_NANOS = 100_000_000;
    private static final long FULL_PURSE_NANOS = 8 * LONGEST_HOLD_NANOS;
    private static final int HOLDS_IN_PURSE = 4;

    private final SplittableRandom dice;
    private long purse = FULL_PURSE_NANOS;
    private long refilledAt = System.nanoTime();

    Patience(long seed, int myPe) {
        dice = new SplittableRandom(seed * 1_000_003 + myPe);
    }

    public synchronized long nextHoldNanos() {
        long now = System.nanoTime();
        purse = Math.min(FULL_PURSE_NANOS, purse + (now - refilledAt) / 2);
        refilledAt = now;
        long hold = Math.min(LONGEST_HOLD_NANOS, purse / HOLDS_IN_PURSE);
        hold -= dice.nextLong(hold / 4 + 1);
        purse -= hold;
        return hold;
    }

    /** How many of {@code writes} to one PE, 2 or more, the later ones overtake. A flag is most often the last. */
    synchronized int overtakenAmong(int writes) {
        return dice.nextBoolean() ? writes - 1 : dice.nextInt(1, writes);
    }
}
