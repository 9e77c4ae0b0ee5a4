package io.jshmem;

import io.jshmem.runtime.memory.Element;
import io.jshmem.runtime.profile.WaitCause;
import io.jshmem.runtime.progress.ProgressLoop;
import io.jshmem.runtime.progress.Wait;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;

/**
 * An array whose elements a PE can wait on. A wait or test that succeeds acquires: what the writer ordered before the
 * element is then visible. An interrupt ends a wait with {@link WaitInterruptedException}, and keeps its status.
 *
 * <p>The forms named All, Any and Some cover the whole array; slice it, and indices are the slice's. They take one
 * comparand or one for each element, and may leave out the elements whose bit in {@code skip} is set.
 *
 * @param <S> the array's own type
 * @param <A> the Java array of its elements
 */
public abstract sealed class SymmetricIntegers<S extends SymmetricArray<S>, A> extends SymmetricArray<S>
        permits SymmetricInts, SymmetricLongs {
    private static final BitSet NO_SKIP = new BitSet(0);

    /** A hash of what the last search for any element asked. */
    long lastQuestion;

    /** Where that search goes on if it is repeated. */
    long cursor;

    SymmetricIntegers(Shape shape) {
        super(shape);
    }

    abstract long[] widen(A comparands);

    /** Whether element {@code i} compares so with {@code v} now. */
    public final boolean test(long i, Cmp c, long v) {
        boolean holds = c.holds(acquire(i), v);
        idleUnless(holds);
        return holds;
    }

    /** Waits until every element has compared so. */
    public final void waitUntilAll(Cmp c, long v) {
        watch(c, v, NO_SKIP).awaitAll();
    }

    /** As {@link #waitUntilAll(Cmp, long)}, without the skipped. */
    public final void waitUntilAll(Cmp c, long v, BitSet skip) {
        watch(c, v, skip).awaitAll();
    }

    /** As {@link #waitUntilAll(Cmp, long)}, with a comparand for each element. */
    public final void waitUntilAll(Cmp c, A v) {
        watch(c, v, NO_SKIP).awaitAll();
    }

    /** As {@link #waitUntilAll(Cmp, long)}, with a comparand for each element and without the skipped. */
    public final void waitUntilAll(Cmp c, A v, BitSet skip) {
        watch(c, v, skip).awaitAll();
    }

    /** Whether every element compares so; true if there is none. */
    public final boolean testAll(Cmp c, long v) {
        return watch(c, v, NO_SKIP).testAll();
    }

    /** As {@link #testAll(Cmp, long)}, without the skipped. */
    public final boolean testAll(Cmp c, long v, BitSet skip) {
        return watch(c, v, skip).testAll();
    }

    /** As {@link #testAll(Cmp, long)}, with a comparand for each element. */
    public final boolean testAll(Cmp c, A v) {
        return watch(c, v, NO_SKIP).testAll();
    }

    /** As {@link #testAll(Cmp, long)}, with a comparand for each element and without the skipped. */
    public final boolean testAll(Cmp c, A v, BitSet skip) {
        return watch(c, v, skip).testAll();
    }

    /** Waits for an element that compares so, and returns its index; -1 if there is none to watch. */
    public final long waitUntilAny(Cmp c, long v) {
        return watch(c, v, NO_SKIP).awaitAny();
    }

    /** As {@link #waitUntilAny(Cmp, long)}, without the skipped. */
    public final long waitUntilAny(Cmp c, long v, BitSet skip) {
        return watch(c, v, skip).awaitAny();
    }

    /** As {@link #waitUntilAny(Cmp, long)}, with a comparand for each element. */
    public final long waitUntilAny(Cmp c, A v) {
        return watch(c, v, NO_SKIP).awaitAny();
    }

    /** As {@link #waitUntilAny(Cmp, long)}, with a comparand for each element and without the skipped. */
    public final long waitUntilAny(Cmp c, A v, BitSet skip) {
        return watch(c, v, skip).awaitAny();
    }

    /** The index of an element that compares so, or -1. Repeated calls starve no index. */
    public final long testAny(Cmp c, long v) {
        return watch(c, v, NO_SKIP).testAny();
    }

    /** As {@link #testAny(Cmp, long)}, without the skipped. */
    public final long testAny(Cmp c, long v, BitSet skip) {
        return watch(c, v, skip).testAny();
    }

    /** As {@link #testAny(Cmp, long)}, with a comparand for each element. */
    public final long testAny(Cmp c, A v) {
        return watch(c, v, NO_SKIP).testAny();
    }

    /** As {@link #testAny(Cmp, long)}, with a comparand for each element and without the skipped. */
    public final long testAny(Cmp c, A v, BitSet skip) {
        return watch(c, v, skip).testAny();
    }

    /** Waits for elements that compare so, and returns all their indices; none if there is none to watch. */
    public final long[] waitUntilSome(Cmp c, long v) {
        return watch(c, v, NO_SKIP).awaitSome();
    }

    /** As {@link #waitUntilSome(Cmp, long)}, without the skipped. */
    public final long[] waitUntilSome(Cmp c, long v, BitSet skip) {
        return watch(c, v, skip).awaitSome();
    }

    /** As {@link #waitUntilSome(Cmp, long)}, with a comparand for each element. */
    public final long[] waitUntilSome(Cmp c, A v) {
        return watch(c, v, NO_SKIP).awaitSome();
    }

    /** As {@link #waitUntilSome(Cmp, long)}, with a comparand for each element and without the skipped. */
    public final long[] waitUntilSome(Cmp c, A v, BitSet skip) {
        return watch(c, v, skip).awaitSome();
    }

    /** The indices of the elements that compare so. */
    public final long[] testSome(Cmp c, long v) {
        return watch(c, v, NO_SKIP).testSome();
    }

    /** As {@link #testSome(Cmp, long)}, without the skipped. */
    public final long[] testSome(Cmp c, long v, BitSet skip) {
        return watch(c, v, skip).testSome();
    }

    /** As {@link #testSome(Cmp, long)}, with a comparand for each element. */
    public final long[] testSome(Cmp c, A v) {
        return watch(c, v, NO_SKIP).testSome();
    }

    /** As {@link #testSome(Cmp, long)}, with a comparand for each element and without the skipped. */
    public final long[] testSome(Cmp c, A v, BitSet skip) {
        return watch(c, v, skip).testSome();
    }

    /** The element, read with acquire. */
    final long acquire(long i) {
        long bits = storage.plainReads ? loadPlainly(i) : loadSlowly(i);
        VarHandle.acquireFence();
        return bits;
    }

    private long loadPlainly(long i) {
        return type == Element.LONG
                ? local.getAtIndex(ValueLayout.JAVA_LONG, checkedIndex(i))
                : local.getAtIndex(ValueLayout.JAVA_INT, checkedIndex(i));
    }

    /** Gives the transports a turn when a test fails, and ends a polling loop in a job that has failed. */
    final void idleUnless(boolean success) {
        storage.memory().waits().flushIfDue();
        if (!success) {
            storage.memory().waits().idle();
        }
    }

    final long awaitValue(long i, Cmp c, long v) {
        ProgressLoop waits = storage.memory().waits();
        waits.flush();
        // The wait loop's first looks are repeated here, since its interface calls would lengthen a ping-pong.
        for (int looks = waits.looksBeforeWaiting(); looks > 0; looks--) {
            long seen = acquire(i);
            if (c.holds(seen, v)) {
                return seen;
            }
        }
        ValueWait wait = new ValueWait(i, c, v);
        waits.await(wait, ProgressLoop.FOR_EVER, true);
        return wait.seen;
    }

    final OptionalLong awaitValue(long i, Cmp c, long v, Duration timeout) {
        storage.memory().waits().flush();
        ValueWait wait = new ValueWait(i, c, v);
        boolean inTime = storage.memory().waits().await(wait, TimeUnit.NANOSECONDS.convert(timeout), true);
        return inTime ? OptionalLong.of(wait.seen) : OptionalLong.empty();
    }

    private Watch watch(Cmp c, long v, BitSet skip) {
        return new Watch(this, c, _ -> v, v, skip);
    }

    private Watch watch(Cmp c, A v, BitSet skip) {
        long[] comparands = widen(v);
        if (comparands.length != length()) {
            throw new IllegalArgumentException("PE " + myPe() + ": " + comparands.length + " comparands do not fit "
                    + this + "; give one for each element");
        }
        return new Watch(this, c, i -> comparands[(int) i], Arrays.hashCode(comparands), skip);
    }

    private final class ValueWait implements Wait {
        private final long index;
        private final Cmp comparison;
        private final long value;
        private long seen;

        ValueWait(long index, Cmp comparison, long value) {
            this.index = index;
            this.comparison = Objects.requireNonNull(comparison, "comparison");
            this.value = value;
        }

        @Override
        public boolean isOver() {
            seen = acquire(index);
            return comparison.holds(seen, value);
        }

        @Override
        public WaitCause cause() {
            return WaitCause.VALUE;
        }

        @Override
        public String describe() {
            return "element " + index + " of " + SymmetricIntegers.this + " " + comparison + " " + value + " (it is "
                    + seen + ")";
        }
    }
}
