package io.jshmem;

import io.jshmem.runtime.rma.Stream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** One PE's copy of a {@link SymmetricBytes}. */
public final class RemoteBytes extends RemoteArray<SymmetricBytes, byte[]> {
    /** Elements are aligned by construction, and this spares the JDK's check. */
    private static final ValueLayout.OfByte UNCHECKED = ValueLayout.JAVA_BYTE;

    RemoteBytes(SymmetricBytes array, int pe, @Nullable Stream stream) {
        super(array, pe, stream);
    }

    /** Reads one element. */
    public byte get(long i) {
        long at = direct(i, Byte.BYTES);
        return at >= 0 ? acquired(ADDRESSES.get(UNCHECKED, at)) : (byte) Target.load(array, pe, stream, i);
    }

    /** Writes one element. */
    public void put(long i, byte v) {
        long at = direct(i, Byte.BYTES);
        if (at >= 0) ADDRESSES.set(UNCHECKED, at, v);
        else Target.store(array, pe, stream, i, v);
        hold();
    }

    @Override
    MemorySegment wrap(byte[] javaArray) {
        return MemorySegment.ofArray(javaArray);
    }

    private byte acquired(byte value) {
        VarHandle.acquireFence();
        hold();
        return value;
    }
}
