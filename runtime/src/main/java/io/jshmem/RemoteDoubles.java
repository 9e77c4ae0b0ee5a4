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
        long at = direct(i, Double.BYTES);
        return at >= 0
                ? acquired(ADDRESSES.get(UNCHECKED, at))
                : Double.longBitsToDouble(Target.load(array, pe, stream, i));
    }

    /** Writes one element. */
    public void put(long i, double v) {
        long at = direct(i, Double.BYTES);
        if (at >= 0) ADDRESSES.set(UNCHECKED, at, v);
        else Target.store(array, pe, stream, i, Double.doubleToRawLongBits(v));
        hold();
    }

    /** Reads an element atomically. */
    public double atomicGet(long i) {
        long at = directAtomic(i, Double.BYTES);
        return at >= 0
                ? held((double) ELEMENT.getVolatile(ADDRESSES, at))
                : Double.longBitsToDouble(Target.atomic(array, pe, stream, i, AtomicOp.READ, 0, 0));
    }

    /** Starts {@code atomicGet}. */
    public Pending<Double> atomicGetNbi(long i) {
        return start(i, AtomicOp.READ, 0, 0);
    }

    /** Writes an element atomically. */
    public void atomicSet(long i, double v) {
        long at = directAtomic(i, Double.BYTES);
        if (at >= 0) ELEMENT.setVolatile(ADDRESSES, at, v);
        else Target.post(array, pe, stream, i, AtomicOp.SWAP, Double.doubleToRawLongBits(v));
        hold();
    }

    /** Stores {@code v} and returns the old value. */
    public double swap(long i, double v) {
        long at = directAtomic(i, Double.BYTES);
        return at >= 0
                ? held((double) ELEMENT.getAndSet(ADDRESSES, at, v))
                : Double.longBitsToDouble(
                        Target.atomic(array, pe, stream, i, AtomicOp.SWAP, Double.doubleToRawLongBits(v), 0));
    }

    /** Starts {@code swap}. */
    public Pending<Double> swapNbi(long i, double v) {
        return start(i, AtomicOp.SWAP, Double.doubleToRawLongBits(v), 0);
    }

    /** Stores {@code v} if the element is {@code expected}. Returns the old value either way. */
    public double compareSwap(long i, double expected, double v) {
        long at = directAtomic(i, Double.BYTES);
        return at >= 0
                ? held((double) ELEMENT.compareAndExchange(ADDRESSES, at, expected, v))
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
        long at = directAtomic(i, Double.BYTES);
        if (at >= 0) addDirectly(at, v);
        else Target.addFloating(array, pe, stream, i, Double.doubleToRawLongBits(v), false);
        hold();
    }

    /** Adds atomically and returns the old value. */
    public double fetchAdd(long i, double v) {
        long at = directAtomic(i, Double.BYTES);
        return at >= 0
                ? held(addDirectly(at, v))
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

    @Override
    boolean startsGetOfOne(long i, double[] dst, int index) {
        if (index < 0 || index >= dst.length) return false;
        long at = direct(i, Double.BYTES);
        if (at >= 0) dst[index] = acquired(ADDRESSES.get(UNCHECKED, at));
        else Target.loadLater(array, pe, stream, i, dst, index);
        return true;
    }

    private double acquired(double value) {
        VarHandle.acquireFence();
        hold();
        return value;
    }

    private double held(double value) {
        hold();
        return value;
    }

    private static double addDirectly(long at, double v) {
        double old;
        do {
            old = (double) ELEMENT.getVolatile(ADDRESSES, at);
        } while (!ELEMENT.compareAndSet(ADDRESSES, at, old, old + v));
        return old;
    }

    private Pending<Double> start(long i, AtomicOp op, long operand, long comparand) {
        return Target.start(this, i, op, operand, comparand, Double::longBitsToDouble);
    }
}
