package io.jshmem;

import io.jshmem.runtime.rma.Stream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** One PE's copy of a {@link SymmetricShorts}. */
public final class RemoteShorts extends RemoteArray<SymmetricShorts, short[]> {
    /** Elements are aligned by construction, and this spares the JDK's check. */
    private static final ValueLayout.OfShort UNCHECKED = ValueLayout.JAVA_SHORT_UNALIGNED;

    RemoteShorts(SymmetricShorts array, int pe, @Nullable Stream stream) {
        super(array, pe, stream);
    }

    /** Reads one element. */
    public short get(long i) {
        long at = direct(i, Short.BYTES);
        return at >= 0 ? acquired(ADDRESSES.get(UNCHECKED, at)) : (short) Target.load(array, pe, stream, i);
    }

    /** Writes one element. */
    public void put(long i, short v) {
        long at = direct(i, Short.BYTES);
        if (at >= 0) ADDRESSES.set(UNCHECKED, at, v);
        else Target.store(array, pe, stream, i, v);
        hold();
    }

    @Override
    MemorySegment wrap(short[] javaArray) {
        return MemorySegment.ofArray(javaArray);
    }

    private short acquired(short value) {
        VarHandle.acquireFence();
        hold();
        return value;
    }
}
