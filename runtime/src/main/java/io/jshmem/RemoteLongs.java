package io.jshmem;

import io.jshmem.runtime.rma.Stream;
import io.jshmem.spi.spml.AtomicOp;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** One PE's copy of a {@link SymmetricLongs}. */
public final class RemoteLongs extends RemoteNumbers<SymmetricLongs, long[]> {
    private static final VarHandle ELEMENT = ValueLayout.JAVA_LONG.varHandle();

    /** Elements are aligned by construction, and this spares the JDK's check. */
    private static final ValueLayout.OfLong UNCHECKED = ValueLayout.JAVA_LONG_UNALIGNED;

    RemoteLongs(SymmetricLongs array, int pe, @Nullable Stream stream) {
        super(array, pe, stream);
    }

    /** Reads one element. */
    public long get(long i) {
        long at = direct(i, Long.BYTES);
        return at >= 0 ? acquired(ADDRESSES.get(UNCHECKED, at)) : Target.load(array, pe, stream, i);
    }

    /** Writes one element. */
    public void put(long i, long v) {
        long at = direct(i, Long.BYTES);
        if (at >= 0) ADDRESSES.set(UNCHECKED, at, v);
        else Target.store(array, pe, stream, i, v);
        hold();
    }

    /** Reads an element atomically. */
    public long atomicGet(long i) {
        long at = directAtomic(i, Long.BYTES);
        return at >= 0
                ? held((long) ELEMENT.getVolatile(ADDRESSES, at))
                : Target.atomic(array, pe, stream, i, AtomicOp.READ, 0, 0);
    }

    /** Starts {@code atomicGet}. */
    public Pending<Long> atomicGetNbi(long i) {
        return start(i, AtomicOp.READ, 0, 0);
    }

    /** Writes an element atomically. */
    public void atomicSet(long i, long v) {
        long at = directAtomic(i, Long.BYTES);
        if (at >= 0) ELEMENT.setVolatile(ADDRESSES, at, v);
        else Target.post(array, pe, stream, i, AtomicOp.SWAP, v);
        hold();
    }

    /** Stores {@code v} and returns the old value. */
    public long swap(long i, long v) {
        long at = directAtomic(i, Long.BYTES);
        return at >= 0
                ? held((long) ELEMENT.getAndSet(ADDRESSES, at, v))
                : Target.atomic(array, pe, stream, i, AtomicOp.SWAP, v, 0);
    }

    /** Starts {@code swap}. */
    public Pending<Long> swapNbi(long i, long v) {
        return start(i, AtomicOp.SWAP, v, 0);
    }

    /** Stores {@code v} if the element is {@code expected}. Returns the old value either way. */
    public long compareSwap(long i, long expected, long v) {
        long at = directAtomic(i, Long.BYTES);
        return at >= 0
                ? held((long) ELEMENT.compareAndExchange(ADDRESSES, at, expected, v))
                : Target.atomic(array, pe, stream, i, AtomicOp.COMPARE_SWAP, v, expected);
    }

    /** Starts {@code compareSwap}. */
    public Pending<Long> compareSwapNbi(long i, long expected, long v) {
        return start(i, AtomicOp.COMPARE_SWAP, v, expected);
    }

    /** Adds atomically. */
    public void add(long i, long v) {
        long at = directAtomic(i, Long.BYTES);
        if (at >= 0) ELEMENT.getAndAdd(ADDRESSES, at, v);
        else Target.post(array, pe, stream, i, AtomicOp.ADD, v);
        hold();
    }

    /** Adds atomically and returns the old value. */
    public long fetchAdd(long i, long v) {
        long at = directAtomic(i, Long.BYTES);
        return at >= 0
                ? held((long) ELEMENT.getAndAdd(ADDRESSES, at, v))
                : Target.atomic(array, pe, stream, i, AtomicOp.ADD, v, 0);
    }

    /** Starts {@code fetchAdd}. */
    public Pending<Long> fetchAddNbi(long i, long v) {
        return start(i, AtomicOp.ADD, v, 0);
    }

    /** Applies bitwise and atomically. */
    public void and(long i, long v) {
        long at = directAtomic(i, Long.BYTES);
        if (at >= 0) ELEMENT.getAndBitwiseAnd(ADDRESSES, at, v);
        else Target.post(array, pe, stream, i, AtomicOp.AND, v);
        hold();
    }

    /** Applies bitwise and atomically and returns the old value. */
    public long fetchAnd(long i, long v) {
        long at = directAtomic(i, Long.BYTES);
        return at >= 0
                ? held((long) ELEMENT.getAndBitwiseAnd(ADDRESSES, at, v))
                : Target.atomic(array, pe, stream, i, AtomicOp.AND, v, 0);
    }

    /** Starts {@code fetchAnd}. */
    public Pending<Long> fetchAndNbi(long i, long v) {
        return start(i, AtomicOp.AND, v, 0);
    }

    /** Applies bitwise or atomically. */
    public void or(long i, long v) {
        long at = directAtomic(i, Long.BYTES);
        if (at >= 0) ELEMENT.getAndBitwiseOr(ADDRESSES, at, v);
        else Target.post(array, pe, stream, i, AtomicOp.OR, v);
        hold();
    }

    /** Applies bitwise or atomically and returns the old value. */
    public long fetchOr(long i, long v) {
        long at = directAtomic(i, Long.BYTES);
        return at >= 0
                ? held((long) ELEMENT.getAndBitwiseOr(ADDRESSES, at, v))
                : Target.atomic(array, pe, stream, i, AtomicOp.OR, v, 0);
    }

    /** Starts {@code fetchOr}. */
    public Pending<Long> fetchOrNbi(long i, long v) {
        return start(i, AtomicOp.OR, v, 0);
    }

    /** Applies bitwise exclusive or atomically. */
    public void xor(long i, long v) {
        long at = directAtomic(i, Long.BYTES);
        if (at >= 0) ELEMENT.getAndBitwiseXor(ADDRESSES, at, v);
        else Target.post(array, pe, stream, i, AtomicOp.XOR, v);
        hold();
    }

    /** Applies bitwise exclusive or atomically and returns the old value. */
    public long fetchXor(long i, long v) {
        long at = directAtomic(i, Long.BYTES);
        return at >= 0
                ? held((long) ELEMENT.getAndBitwiseXor(ADDRESSES, at, v))
                : Target.atomic(array, pe, stream, i, AtomicOp.XOR, v, 0);
    }

    /** Starts {@code fetchXor}. */
    public Pending<Long> fetchXorNbi(long i, long v) {
        return start(i, AtomicOp.XOR, v, 0);
    }

    @Override
    MemorySegment wrap(long[] javaArray) {
        return MemorySegment.ofArray(javaArray);
    }

    @Override
    boolean startsGetOfOne(long i, long[] dst, int index) {
        if (index < 0 || index >= dst.length) return false;
        long at = direct(i, Long.BYTES);
        if (at >= 0) dst[index] = acquired(ADDRESSES.get(UNCHECKED, at));
        else Target.loadLater(array, pe, stream, i, dst, index);
        return true;
    }

    private long acquired(long value) {
        VarHandle.acquireFence();
        hold();
        return value;
    }

    private long held(long value) {
        hold();
        return value;
    }

    private Pending<Long> start(long i, AtomicOp op, long operand, long comparand) {
        return Target.start(this, i, op, operand, comparand, bits -> bits);
    }
}
