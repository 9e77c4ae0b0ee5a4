package io.jshmem;

import io.jshmem.runtime.rma.Stream;
import io.jshmem.spi.spml.AtomicOp;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** One PE's copy of a {@link SymmetricInts}. */
public final class RemoteInts extends RemoteNumbers<SymmetricInts, int[]> {
    private static final VarHandle ELEMENT = ValueLayout.JAVA_INT.varHandle();

    /** Elements are aligned by construction, and this spares the JDK's check. */
    private static final ValueLayout.OfInt UNCHECKED = ValueLayout.JAVA_INT_UNALIGNED;

    RemoteInts(SymmetricInts array, int pe, @Nullable Stream stream) {
        super(array, pe, stream);
    }

    /** Reads one element. */
    public int get(long i) {
        long at = direct(i, Integer.BYTES);
        return at >= 0 ? acquired(ADDRESSES.get(UNCHECKED, at)) : (int) Target.load(array, pe, stream, i);
    }

    /** Writes one element. */
    public void put(long i, int v) {
        long at = direct(i, Integer.BYTES);
        if (at >= 0) ADDRESSES.set(UNCHECKED, at, v);
        else Target.store(array, pe, stream, i, v);
        hold();
    }

    /** Reads an element atomically. */
    public int atomicGet(long i) {
        long at = directAtomic(i, Integer.BYTES);
        return at >= 0
                ? held((int) ELEMENT.getVolatile(ADDRESSES, at))
                : (int) Target.atomic(array, pe, stream, i, AtomicOp.READ, 0, 0);
    }

    /** Starts {@code atomicGet}. */
    public Pending<Integer> atomicGetNbi(long i) {
        return start(i, AtomicOp.READ, 0, 0);
    }

    /** Writes an element atomically. */
    public void atomicSet(long i, int v) {
        long at = directAtomic(i, Integer.BYTES);
        if (at >= 0) ELEMENT.setVolatile(ADDRESSES, at, v);
        else Target.post(array, pe, stream, i, AtomicOp.SWAP, v);
        hold();
    }

    /** Stores {@code v} and returns the old value. */
    public int swap(long i, int v) {
        long at = directAtomic(i, Integer.BYTES);
        return at >= 0
                ? held((int) ELEMENT.getAndSet(ADDRESSES, at, v))
                : (int) Target.atomic(array, pe, stream, i, AtomicOp.SWAP, v, 0);
    }

    /** Starts {@code swap}. */
    public Pending<Integer> swapNbi(long i, int v) {
        return start(i, AtomicOp.SWAP, v, 0);
    }

    /** Stores {@code v} if the element is {@code expected}. Returns the old value either way. */
    public int compareSwap(long i, int expected, int v) {
        long at = directAtomic(i, Integer.BYTES);
        return at >= 0
                ? held((int) ELEMENT.compareAndExchange(ADDRESSES, at, expected, v))
                : (int) Target.atomic(array, pe, stream, i, AtomicOp.COMPARE_SWAP, v, expected);
    }

    /** Starts {@code compareSwap}. */
    public Pending<Integer> compareSwapNbi(long i, int expected, int v) {
        return start(i, AtomicOp.COMPARE_SWAP, v, expected);
    }

    /** Adds atomically. */
    public void add(long i, int v) {
        long at = directAtomic(i, Integer.BYTES);
        if (at >= 0) ELEMENT.getAndAdd(ADDRESSES, at, v);
        else Target.post(array, pe, stream, i, AtomicOp.ADD, v);
        hold();
    }

    /** Adds atomically and returns the old value. */
    public int fetchAdd(long i, int v) {
        long at = directAtomic(i, Integer.BYTES);
        return at >= 0
                ? held((int) ELEMENT.getAndAdd(ADDRESSES, at, v))
                : (int) Target.atomic(array, pe, stream, i, AtomicOp.ADD, v, 0);
    }

    /** Starts {@code fetchAdd}. */
    public Pending<Integer> fetchAddNbi(long i, int v) {
        return start(i, AtomicOp.ADD, v, 0);
    }

    /** Applies bitwise and atomically. */
    public void and(long i, int v) {
        long at = directAtomic(i, Integer.BYTES);
        if (at >= 0) ELEMENT.getAndBitwiseAnd(ADDRESSES, at, v);
        else Target.post(array, pe, stream, i, AtomicOp.AND, v);
        hold();
    }

    /** Applies bitwise and atomically and returns the old value. */
    public int fetchAnd(long i, int v) {
        long at = directAtomic(i, Integer.BYTES);
        return at >= 0
                ? held((int) ELEMENT.getAndBitwiseAnd(ADDRESSES, at, v))
                : (int) Target.atomic(array, pe, stream, i, AtomicOp.AND, v, 0);
    }

    /** Starts {@code fetchAnd}. */
    public Pending<Integer> fetchAndNbi(long i, int v) {
        return start(i, AtomicOp.AND, v, 0);
    }

    /** Applies bitwise or atomically. */
    public void or(long i, int v) {
        long at = directAtomic(i, Integer.BYTES);
        if (at >= 0) ELEMENT.getAndBitwiseOr(ADDRESSES, at, v);
        else Target.post(array, pe, stream, i, AtomicOp.OR, v);
        hold();
    }

    /** Applies bitwise or atomically and returns the old value. */
    public int fetchOr(long i, int v) {
        long at = directAtomic(i, Integer.BYTES);
        return at >= 0
                ? held((int) ELEMENT.getAndBitwiseOr(ADDRESSES, at, v))
                : (int) Target.atomic(array, pe, stream, i, AtomicOp.OR, v, 0);
    }

    /** Starts {@code fetchOr}. */
    public Pending<Integer> fetchOrNbi(long i, int v) {
        return start(i, AtomicOp.OR, v, 0);
    }

    /** Applies bitwise exclusive or atomically. */
    public void xor(long i, int v) {
        long at = directAtomic(i, Integer.BYTES);
        if (at >= 0) ELEMENT.getAndBitwiseXor(ADDRESSES, at, v);
        else Target.post(array, pe, stream, i, AtomicOp.XOR, v);
        hold();
    }

    /** Applies bitwise exclusive or atomically and returns the old value. */
    public int fetchXor(long i, int v) {
        long at = directAtomic(i, Integer.BYTES);
        return at >= 0
                ? held((int) ELEMENT.getAndBitwiseXor(ADDRESSES, at, v))
                : (int) Target.atomic(array, pe, stream, i, AtomicOp.XOR, v, 0);
    }

    /** Starts {@code fetchXor}. */
    public Pending<Integer> fetchXorNbi(long i, int v) {
        return start(i, AtomicOp.XOR, v, 0);
    }

    @Override
    MemorySegment wrap(int[] javaArray) {
        return MemorySegment.ofArray(javaArray);
    }

    private int acquired(int value) {
        VarHandle.acquireFence();
        hold();
        return value;
    }

    private int held(int value) {
        hold();
        return value;
    }

    private Pending<Integer> start(long i, AtomicOp op, long operand, long comparand) {
        return Target.start(this, i, op, operand, comparand, bits -> (int) bits);
    }
}
