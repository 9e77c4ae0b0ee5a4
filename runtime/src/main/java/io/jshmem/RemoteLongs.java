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
        MemorySegment m = direct(i);
        return m != null ? acquired(m.get(UNCHECKED, at(i))) : Target.load(array, pe, stream, i);
    }

    /** Writes one element. */
    public void put(long i, long v) {
        MemorySegment m = direct(i);
        if (m != null) m.set(UNCHECKED, at(i), v);
        else Target.store(array, pe, stream, i, v);
    }

    /** Reads an element atomically. */
    public long atomicGet(long i) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (long) ELEMENT.getVolatile(m, at(i))
                : Target.atomic(array, pe, stream, i, AtomicOp.READ, 0, 0);
    }

    /** Starts {@code atomicGet}. */
    public Pending<Long> atomicGetNbi(long i) {
        return start(i, AtomicOp.READ, 0, 0);
    }

    /** Writes an element atomically. */
    public void atomicSet(long i, long v) {
        MemorySegment m = directAtomic(i);
        if (m != null) ELEMENT.setVolatile(m, at(i), v);
        else Target.post(array, pe, stream, i, AtomicOp.SWAP, v);
    }

    /** Stores {@code v} and returns the old value. */
    public long swap(long i, long v) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (long) ELEMENT.getAndSet(m, at(i), v)
                : Target.atomic(array, pe, stream, i, AtomicOp.SWAP, v, 0);
    }

    /** Starts {@code swap}. */
    public Pending<Long> swapNbi(long i, long v) {
        return start(i, AtomicOp.SWAP, v, 0);
    }

    /** Stores {@code v} if the element is {@code expected}. Returns the old value either way. */
    public long compareSwap(long i, long expected, long v) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (long) ELEMENT.compareAndExchange(m, at(i), expected, v)
                : Target.atomic(array, pe, stream, i, AtomicOp.COMPARE_SWAP, v, expected);
    }

    /** Starts {@code compareSwap}. */
    public Pending<Long> compareSwapNbi(long i, long expected, long v) {
        return start(i, AtomicOp.COMPARE_SWAP, v, expected);
    }

    /** Adds atomically. */
    public void add(long i, long v) {
        MemorySegment m = directAtomic(i);
        if (m != null) ELEMENT.getAndAdd(m, at(i), v);
        else Target.post(array, pe, stream, i, AtomicOp.ADD, v);
    }

    /** Adds atomically and returns the old value. */
    public long fetchAdd(long i, long v) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (long) ELEMENT.getAndAdd(m, at(i), v)
                : Target.atomic(array, pe, stream, i, AtomicOp.ADD, v, 0);
    }

    /** Starts {@code fetchAdd}. */
    public Pending<Long> fetchAddNbi(long i, long v) {
        return start(i, AtomicOp.ADD, v, 0);
    }

    /** Applies bitwise and atomically. */
    public void and(long i, long v) {
        MemorySegment m = directAtomic(i);
        if (m != null) ELEMENT.getAndBitwiseAnd(m, at(i), v);
        else Target.post(array, pe, stream, i, AtomicOp.AND, v);
    }

    /** Applies bitwise and atomically and returns the old value. */
    public long fetchAnd(long i, long v) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (long) ELEMENT.getAndBitwiseAnd(m, at(i), v)
                : Target.atomic(array, pe, stream, i, AtomicOp.AND, v, 0);
    }

    /** Starts {@code fetchAnd}. */
    public Pending<Long> fetchAndNbi(long i, long v) {
        return start(i, AtomicOp.AND, v, 0);
    }

    /** Applies bitwise or atomically. */
    public void or(long i, long v) {
        MemorySegment m = directAtomic(i);
        if (m != null) ELEMENT.getAndBitwiseOr(m, at(i), v);
        else Target.post(array, pe, stream, i, AtomicOp.OR, v);
    }

    /** Applies bitwise or atomically and returns the old value. */
    public long fetchOr(long i, long v) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (long) ELEMENT.getAndBitwiseOr(m, at(i), v)
                : Target.atomic(array, pe, stream, i, AtomicOp.OR, v, 0);
    }

    /** Starts {@code fetchOr}. */
    public Pending<Long> fetchOrNbi(long i, long v) {
        return start(i, AtomicOp.OR, v, 0);
    }

    /** Applies bitwise exclusive or atomically. */
    public void xor(long i, long v) {
        MemorySegment m = directAtomic(i);
        if (m != null) ELEMENT.getAndBitwiseXor(m, at(i), v);
        else Target.post(array, pe, stream, i, AtomicOp.XOR, v);
    }

    /** Applies bitwise exclusive or atomically and returns the old value. */
    public long fetchXor(long i, long v) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (long) ELEMENT.getAndBitwiseXor(m, at(i), v)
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

    private static long acquired(long value) {
        VarHandle.acquireFence();
        return value;
    }

    private long at(long i) {
        return array.offset + i * Long.BYTES;
    }

    private Pending<Long> start(long i, AtomicOp op, long operand, long comparand) {
        return Target.start(this, i, op, operand, comparand, bits -> bits);
    }
}
