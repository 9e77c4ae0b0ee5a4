package io.jshmem;

import io.jshmem.runtime.rma.Stream;
import io.jshmem.spi.spml.AtomicOp;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** One PE's copy of a {@link SymmetricDoubles}. */
public final class RemoteDoubles extends RemoteNumbers<SymmetricDoubles, double[]> {
    private static final VarHandle ELEMENT = ValueLayout.JAVA_DOUBLE.varHandle();

    /** Elements are aligned by construction, and this spares the JDK's check. */
    private static final ValueLayout.OfDouble UNCHECKED = ValueLayout.JAVA_DOUBLE_UNALIGNED;

    RemoteDoubles(SymmetricDoubles array, int pe, @Nullable Stream stream) {
        super(array, pe, stream);
    }

    /** Reads one element. */
    public double get(long i) {
        MemorySegment m = direct(i);
        return m != null
                ? acquired(m.get(UNCHECKED, at(i)))
                : Double.longBitsToDouble(Target.load(array, pe, stream, i));
    }

    /** Writes one element. */
    public void put(long i, double v) {
        MemorySegment m = direct(i);
        if (m != null) m.set(UNCHECKED, at(i), v);
        else Target.store(array, pe, stream, i, Double.doubleToRawLongBits(v));
    }

    /** Reads an element atomically. */
    public double atomicGet(long i) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (double) ELEMENT.getVolatile(m, at(i))
                : Double.longBitsToDouble(Target.atomic(array, pe, stream, i, AtomicOp.READ, 0, 0));
    }

    /** Starts {@code atomicGet}. */
    public Pending<Double> atomicGetNbi(long i) {
        return start(i, AtomicOp.READ, 0, 0);
    }

    /** Writes an element atomically. */
    public void atomicSet(long i, double v) {
        MemorySegment m = directAtomic(i);
        if (m != null) ELEMENT.setVolatile(m, at(i), v);
        else Target.post(array, pe, stream, i, AtomicOp.SWAP, Double.doubleToRawLongBits(v));
    }

    /** Stores {@code v} and returns the old value. */
    public double swap(long i, double v) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (double) ELEMENT.getAndSet(m, at(i), v)
                : Double.longBitsToDouble(
                        Target.atomic(array, pe, stream, i, AtomicOp.SWAP, Double.doubleToRawLongBits(v), 0));
    }

    /** Starts {@code swap}. */
    public Pending<Double> swapNbi(long i, double v) {
        return start(i, AtomicOp.SWAP, Double.doubleToRawLongBits(v), 0);
    }

    /** Stores {@code v} if the element is {@code expected}. Returns the old value either way. */
    public double compareSwap(long i, double expected, double v) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (double) ELEMENT.compareAndExchange(m, at(i), expected, v)
                : Double.longBitsToDouble(Target.atomic(
                        array,
                        pe,
                        stream,
                        i,
                        AtomicOp.COMPARE_SWAP,
                        Double.doubleToRawLongBits(v),
                        Double.doubleToRawLongBits(expected)));
    }

    /** Starts {@code compareSwap}. */
    public Pending<Double> compareSwapNbi(long i, double expected, double v) {
        return start(i, AtomicOp.COMPARE_SWAP, Double.doubleToRawLongBits(v), Double.doubleToRawLongBits(expected));
    }

    /** Adds atomically. */
    public void add(long i, double v) {
        MemorySegment m = directAtomic(i);
        if (m != null) addDirectly(m, at(i), v);
        else Target.addFloating(array, pe, stream, i, Double.doubleToRawLongBits(v), false);
    }

    /** Adds atomically and returns the old value. */
    public double fetchAdd(long i, double v) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? addDirectly(m, at(i), v)
                : Double.longBitsToDouble(
                        Target.addFloating(array, pe, stream, i, Double.doubleToRawLongBits(v), true));
    }

    /** Starts {@code fetchAdd}. */
    public Pending<Double> fetchAddNbi(long i, double v) {
        return start(i, AtomicOp.ADD, Double.doubleToRawLongBits(v), 0);
    }

    @Override
    MemorySegment wrap(double[] javaArray) {
        return MemorySegment.ofArray(javaArray);
    }

    private static double acquired(double value) {
        VarHandle.acquireFence();
        return value;
    }

    private long at(long i) {
        return array.offset + i * Double.BYTES;
    }

    private static double addDirectly(MemorySegment m, long at, double v) {
        double old;
        do {
            old = (double) ELEMENT.getVolatile(m, at);
        } while (!ELEMENT.compareAndSet(m, at, old, old + v));
        return old;
    }

    private Pending<Double> start(long i, AtomicOp op, long operand, long comparand) {
        return Target.start(this, i, op, operand, comparand, Double::longBitsToDouble);
    }
}
