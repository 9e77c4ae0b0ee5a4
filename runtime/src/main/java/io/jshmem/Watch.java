package io.jshmem;

import io.jshmem.runtime.profile.WaitCause;
import io.jshmem.runtime.progress.ProgressLoop;
import io.jshmem.runtime.progress.Wait;
import io.jshmem.runtime.team.Signature;
import java.util.BitSet;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** One call of a wait or test over a whole array. With no element to watch, every form returns at once. */
final class Watch {
    private static final long NONE = -1;

    private final SymmetricIntegers<?, ?> array;
    private final Cmp comparison;
    private final LongUnaryOperator comparands;
    private final BitSet skip;
    private final long question;

    /** All elements before this one have been seen to hold. */
    private long unmet;

    private long any = NONE;
    private long[] some = {};

    Watch(
            SymmetricIntegers<?, ?> array,
            Cmp comparison,
            LongUnaryOperator comparands,
            long comparandsHash,
            BitSet skip) {
        array.storage.requireLive();
        this.array = array;
        this.comparison = Objects.requireNonNull(comparison, "comparison");
        this.comparands = comparands;
        this.skip = Objects.requireNonNull(skip, "skip");
        question = Signature.of(comparison.name(), comparandsHash, skip.hashCode(), 0);
    }

    boolean testAll() {
        boolean found = findAll();
        array.idleUnless(found);
        return found;
    }

    long testAny() {
        array.idleUnless(findAny());
        return any;
    }

    long[] testSome() {
        array.idleUnless(findSome());
        return some;
    }

    void awaitAll() {
        await("all", this::findAll);
    }

    long awaitAny() {
        await("any", this::findAny);
        return any;
    }

    long[] awaitSome() {
        await("some", this::findSome);
        return some;
    }

    private boolean findAll() {
        while (unmet < array.length && (isSkipped(unmet) || holds(unmet))) {
            unmet++;
        }
        return unmet == array.length;
    }

    private boolean findAny() {
        // A repeated search goes round. Another one starts at random, or searches that alternate could starve an index.
        long start = array.lastQuestion == question
                ? array.cursor
                : ThreadLocalRandom.current().nextLong(Math.max(array.length, 1));
        for (long step = 0; step < array.length; step++) {
            long i = start + step < array.length ? start + step : start + step - array.length;
            if (!isSkipped(i) && holds(i)) {
                array.lastQuestion = question;
                array.cursor = i + 1;
                any = i;
                return true;
            }
        }
        return false;
    }

    private boolean findSome() {
        some = LongStream.range(0, array.length)
                .filter(i -> !isSkipped(i) && holds(i))
                .toArray();
        return some.length > 0;
    }

    private boolean isSkipped(long i) {
        return i <= Integer.MAX_VALUE && skip.get((int) i);
    }

    private boolean holds(long i) {
        return comparison.holds(array.acquire(i), comparands.applyAsLong(i));
    }

    private void await(String quantifier, BooleanSupplier found) {
        array.storage.memory().waits().flush();
        unmet = skip.nextClearBit(0);
        if (unmet >= array.length) {
            return;
        }
        Wait wait = new Wait() {
            @Override
            public boolean isOver() {
                return found.getAsBoolean();
            }

            @Override
            public WaitCause cause() {
                return WaitCause.VALUE;
            }

            @Override
            public String describe() {
                long i = Math.min(unmet, array.length - 1);
                return quantifier + " of " + array + ": element " + i + " " + comparison + " "
                        + comparands.applyAsLong(i) + " (it is " + array.acquire(i) + ")";
            }
        };
        array.storage.memory().waits().await(wait, ProgressLoop.FOR_EVER, true);
    }
}
