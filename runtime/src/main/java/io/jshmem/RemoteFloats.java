package io.jshmem;

import io.jshmem.runtime.rma.Stream;
import io.jshmem.spi.spml.AtomicOp;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** One PE's copy of a {@link SymmetricFloats}. */
public final class RemoteFloats extends RemoteNumbers<SymmetricFloats, float[]> {
    private static final VarHandle ELEMENT = ValueLayout.JAVA_FLOAT.varHandle();

    /** Elements are aligned by construction, and this spares the JDK's check. */
    private static final ValueLayout.OfFloat UNCHECKED = ValueLayout.JAVA_FLOAT_UNALIGNED;

    RemoteFloats(SymmetricFloats array, int pe, @Nullable Stream stream) {
        super(array, pe, stream);
    }

    /** Reads one element. */
    public float get(long i) {
        MemorySegment m = direct(i);
        return m != null
                ? acquired(m.get(UNCHECKED, at(i)))
                : Float.intBitsToFloat((int) Target.load(array, pe, stream, i));
    }

    /** Writes one element. */
    public void put(long i, float v) {
        MemorySegment m = direct(i);
        if (m != null) m.set(UNCHECKED, at(i), v);
        else Target.store(array, pe, stream, i, Float.floatToRawIntBits(v));
    }

    /** Reads an element atomically. */
    public float atomicGet(long i) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (float) ELEMENT.getVolatile(m, at(i))
                : Float.intBitsToFloat((int) Target.atomic(array, pe, stream, i, AtomicOp.READ, 0, 0));
    }

    /** Starts {@code atomicGet}. */
    public Pending<Float> atomicGetNbi(long i) {
        return start(i, AtomicOp.READ, 0, 0);
    }

    /** Writes an element atomically. */
    public void atomicSet(long i, float v) {
        MemorySegment m = directAtomic(i);
        if (m != null) ELEMENT.setVolatile(m, at(i), v);
        else Target.post(array, pe, stream, i, AtomicOp.SWAP, Float.floatToRawIntBits(v));
    }

    /** Stores {@code v} and returns the old value. */
    public float swap(long i, float v) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (float) ELEMENT.getAndSet(m, at(i), v)
                : Float.intBitsToFloat(
                        (int) Target.atomic(array, pe, stream, i, AtomicOp.SWAP, Float.floatToRawIntBits(v), 0));
    }

    /** Starts {@code swap}. */
    public Pending<Float> swapNbi(long i, float v) {
        return start(i, AtomicOp.SWAP, Float.floatToRawIntBits(v), 0);
    }

    /** Stores {@code v} if the element is {@code expected}. Returns the old value either way. */
    public float compareSwap(long i, float expected, float v) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? (float) ELEMENT.compareAndExchange(m, at(i), expected, v)
                : Float.intBitsToFloat((int) Target.atomic(
                        array,
                        pe,
                        stream,
                        i,
                        AtomicOp.COMPARE_SWAP,
                        Float.floatToRawIntBits(v),
                        Float.floatToRawIntBits(expected)));
    }

    /** Starts {@code compareSwap}. */
    public Pending<Float> compareSwapNbi(long i, float expected, float v) {
        return start(i, AtomicOp.COMPARE_SWAP, Float.floatToRawIntBits(v), Float.floatToRawIntBits(expected));
    }

    /** Adds atomically. */
    public void add(long i, float v) {
        MemorySegment m = directAtomic(i);
        if (m != null) addDirectly(m, at(i), v);
        else Target.addFloating(array, pe, stream, i, Float.floatToRawIntBits(v), false);
    }

    /** Adds atomically and returns the old value. */
    public float fetchAdd(long i, float v) {
        MemorySegment m = directAtomic(i);
        return m != null
                ? addDirectly(m, at(i), v)
                : Float.intBitsToFloat(
                        (int) Target.addFloating(array, pe, stream, i, Float.floatToRawIntBits(v), true));
    }

    /** Starts {@code fetchAdd}. */
    public Pending<Float> fetchAddNbi(long i, float v) {
        return start(i, AtomicOp.ADD, Float.floatToRawIntBits(v), 0);
    }

    @Override
    MemorySegment wrap(float[] javaArray) {
        return MemorySegment.ofArray(javaArray);
    }

    private static float acquired(float value) {
        VarHandle.acquireFence();
        return value;
    }

    private long at(long i) {
        return array.offset + i * Float.BYTES;
    }

    private static float addDirectly(MemorySegment m, long at, float v) {
        float old;
        do {
            old = (float) ELEMENT.getVolatile(m, at);
        } while (!ELEMENT.compareAndSet(m, at, old, old + v));
        return old;
    }

    private Pending<Float> start(long i, AtomicOp op, long operand, long comparand) {
        return Target.start(this, i, op, operand, comparand, bits -> Float.intBitsToFloat((int) bits));
    }
}
