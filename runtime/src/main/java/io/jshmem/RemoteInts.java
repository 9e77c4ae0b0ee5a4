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
        MemorySegment m = direct(i);
        return m != null ? acquired(m.get(UNCHECKED, at(i))) : (int) Target.load(array, pe, stream, i);
    }

    /** Writes one element. */
    public void put(long i, int v) {
        MemorySegment m = direct(i);
        if (m != null) m.set(UNCHECKED, at(i), v);
        else Target.store(array, pe, stream, i, v);
    }

    /** Reads an element atomically. */
    public int atomicGet(long i) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (int) ELEMENT.getVolatile(m, at(i))
                : (int) Target.atomic(array, pe, stream, i, AtomicOp.READ, 0, 0);
    }

    /** Starts {@code atomicGet}. */
    public Pending<Integer> atomicGetNbi(long i) {
        return start(i, AtomicOp.READ, 0, 0);
    }

    /** Writes an element atomically. */
    public void atomicSet(long i, int v) {
        MemorySegment m = directAtomic(i);
        if (m != null) ELEMENT.setVolatile(m, at(i), v);
        else Target.post(array, pe, stream, i, AtomicOp.SWAP, v);
    }

    /** Stores {@code v} and returns the old value. */
    public int swap(long i, int v) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (int) ELEMENT.getAndSet(m, at(i), v)
                : (int) Target.atomic(array, pe, stream, i, AtomicOp.SWAP, v, 0);
    }

    /** Starts {@code swap}. */
    public Pending<Integer> swapNbi(long i, int v) {
        return start(i, AtomicOp.SWAP, v, 0);
    }

    /** Stores {@code v} if the element is {@code expected}. Returns the old value either way. */
    public int compareSwap(long i, int expected, int v) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (int) ELEMENT.compareAndExchange(m, at(i), expected, v)
                : (int) Target.atomic(array, pe, stream, i, AtomicOp.COMPARE_SWAP, v, expected);
    }

    /** Starts {@code compareSwap}. */
    public Pending<Integer> compareSwapNbi(long i, int expected, int v) {
        return start(i, AtomicOp.COMPARE_SWAP, v, expected);
    }

    /** Adds atomically. */
    public void add(long i, int v) {
        MemorySegment m = directAtomic(i);
        if (m != null) ELEMENT.getAndAdd(m, at(i), v);
        else Target.post(array, pe, stream, i, AtomicOp.ADD, v);
    }

    /** Adds atomically and returns the old value. */
    public int fetchAdd(long i, int v) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (int) ELEMENT.getAndAdd(m, at(i), v)
                : (int) Target.atomic(array, pe, stream, i, AtomicOp.ADD, v, 0);
    }

    /** Starts {@code fetchAdd}. */
    public Pending<Integer> fetchAddNbi(long i, int v) {
        return start(i, AtomicOp.ADD, v, 0);
    }

    /** Applies bitwise and atomically. */
    public void and(long i, int v) {
        MemorySegment m = directAtomic(i);
        if (m != null) ELEMENT.getAndBitwiseAnd(m, at(i), v);
        else Target.post(array, pe, stream, i, AtomicOp.AND, v);
    }

    /** Applies bitwise and atomically and returns the old value. */
    public int fetchAnd(long i, int v) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (int) ELEMENT.getAndBitwiseAnd(m, at(i), v)
                : (int) Target.atomic(array, pe, stream, i, AtomicOp.AND, v, 0);
    }

    /** Starts {@code fetchAnd}. */
    public Pending<Integer> fetchAndNbi(long i, int v) {
        return start(i, AtomicOp.AND, v, 0);
    }

    /** Applies bitwise or atomically. */
    public void or(long i, int v) {
        MemorySegment m = directAtomic(i);
        if (m != null) ELEMENT.getAndBitwiseOr(m, at(i), v);
        else Target.post(array, pe, stream, i, AtomicOp.OR, v);
    }

    /** Applies bitwise or atomically and returns the old value. */
    public int fetchOr(long i, int v) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (int) ELEMENT.getAndBitwiseOr(m, at(i), v)
                : (int) Target.atomic(array, pe, stream, i, AtomicOp.OR, v, 0);
    }

    /** Starts {@code fetchOr}. */
    public Pending<Integer> fetchOrNbi(long i, int v) {
        return start(i, AtomicOp.OR, v, 0);
    }

    /** Applies bitwise exclusive or atomically. */
    public void xor(long i, int v) {
        MemorySegment m = directAtomic(i);
        if (m != null) ELEMENT.getAndBitwiseXor(m, at(i), v);
        else Target.post(array, pe, stream, i, AtomicOp.XOR, v);
    }

    /** Applies bitwise exclusive or atomically and returns the old value. */
    public int fetchXor(long i, int v) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (int) ELEMENT.getAndBitwiseXor(m, at(i), v)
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

    private static int acquired(int value) {
        VarHandle.acquireFence();
        return value;
    }

    private long at(long i) {
        return array.offset + i * Integer.BYTES;
    }

    private Pending<Integer> start(long i, AtomicOp op, long operand, long comparand) {
        return Target.start(this, i, op, operand, comparand, bits -> (int) bits);
    }
}
