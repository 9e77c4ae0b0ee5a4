package io.jshmem.runtime.rma;

import java.util.SplittableRandom;

/**
 * How long the order check delays a write or a parcel, and its random numbers. A peer needs milliseconds to wake up and
 * look, but a loop of a million puts cannot pay that each time. So delays draw on a budget that grows by half of the time
 * that passes: a rare write is delayed for long, and a correct program takes about twice as long at worst.
 */
public final class DelayBudget {
    private static final long LONGEST_HOLD_NANOS = 100_000_000;
    private static final long FULL_BUDGET_NANOS = 8 * LONGEST_HOLD_NANOS;
    private static final int HOLDS_IN_BUDGET = 4;

    private final SplittableRandom random;
    private long budget = FULL_BUDGET_NANOS;
    private long refilledAt = System.nanoTime();

    DelayBudget(long seed, int myPe) {
        random = new SplittableRandom(seed * 1_000_003 + myPe);
    }

    public synchronized long nextHoldNanos() {
        long now = System.nanoTime();
        budget = Math.min(FULL_BUDGET_NANOS, budget + (now - refilledAt) / 2);
        refilledAt = now;
        long hold = Math.min(LONGEST_HOLD_NANOS, budget / HOLDS_IN_BUDGET);
        hold -= random.nextLong(hold / 4 + 1);
        budget -= hold;
        return hold;
    }

    /** How many of {@code writes} to one PE, 2 or more, the later ones overtake. A flag is most often the last. */
    synchronized int overtakenAmong(int writes) {
        return random.nextBoolean() ? writes - 1 : random.nextInt(1, writes);
    }
}
