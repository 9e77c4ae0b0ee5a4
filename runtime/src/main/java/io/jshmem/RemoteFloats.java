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
        long at = direct(i, Float.BYTES);
        return at >= 0
                ? acquired(ADDRESSES.get(UNCHECKED, at))
                : Float.intBitsToFloat((int) Target.load(array, pe, stream, i));
    }

    /** Writes one element. */
    public void put(long i, float v) {
        long at = direct(i, Float.BYTES);
        if (at >= 0) ADDRESSES.set(UNCHECKED, at, v);
        else Target.store(array, pe, stream, i, Float.floatToRawIntBits(v));
        hold();
    }

    /** Reads an element atomically. */
    public float atomicGet(long i) {
        long at = directAtomic(i, Float.BYTES);
        return at >= 0
                ? held((float) ELEMENT.getVolatile(ADDRESSES, at))
                : Float.intBitsToFloat((int) Target.atomic(array, pe, stream, i, AtomicOp.READ, 0, 0));
    }

    /** Starts {@code atomicGet}. */
    public Pending<Float> atomicGetNbi(long i) {
        return start(i, AtomicOp.READ, 0, 0);
    }

    /** Writes an element atomically. */
    public void atomicSet(long i, float v) {
        long at = directAtomic(i, Float.BYTES);
        if (at >= 0) ELEMENT.setVolatile(ADDRESSES, at, v);
        else Target.post(array, pe, stream, i, AtomicOp.SWAP, Float.floatToRawIntBits(v));
        hold();
    }

    /** Stores {@code v} and returns the old value. */
    public float swap(long i, float v) {
        long at = directAtomic(i, Float.BYTES);
        return at >= 0
                ? held((float) ELEMENT.getAndSet(ADDRESSES, at, v))
                : Float.intBitsToFloat(
                        (int) Target.atomic(array, pe, stream, i, AtomicOp.SWAP, Float.floatToRawIntBits(v), 0));
    }

    /** Starts {@code swap}. */
    public Pending<Float> swapNbi(long i, float v) {
        return start(i, AtomicOp.SWAP, Float.floatToRawIntBits(v), 0);
    }

    /** Stores {@code v} if the element is {@code expected}. Returns the old value either way. */
    public float compareSwap(long i, float expected, float v) {
        long at = directAtomic(i, Float.BYTES);
        return at >= 0
                ? held((float) ELEMENT.compareAndExchange(ADDRESSES, at, expected, v))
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
        long at = directAtomic(i, Float.BYTES);
        if (at >= 0) addDirectly(at, v);
        else Target.addFloating(array, pe, stream, i, Float.floatToRawIntBits(v), false);
        hold();
    }

    /** Adds atomically and returns the old value. */
    public float fetchAdd(long i, float v) {
        long at = directAtomic(i, Float.BYTES);
        return at >= 0
                ? held(addDirectly(at, v))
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

    private float acquired(float value) {
        VarHandle.acquireFence();
        hold();
        return value;
    }

    private float held(float value) {
        hold();
        return value;
    }

    private static float addDirectly(long at, float v) {
        float old;
        do {
            old = (float) ELEMENT.getVolatile(ADDRESSES, at);
        } while (!ELEMENT.compareAndSet(ADDRESSES, at, old, old + v));
        return old;
    }

    private Pending<Float> start(long i, AtomicOp op, long operand, long comparand) {
        return Target.start(this, i, op, operand, comparand, bits -> Float.intBitsToFloat((int) bits));
    }
}
