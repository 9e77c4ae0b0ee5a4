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
        MemorySegment m = direct(i);
        return m != null ? acquired(m.get(UNCHECKED, at(i))) : (short) Target.load(array, pe, stream, i);
    }

    /** Writes one element. */
    public void put(long i, short v) {
        MemorySegment m = direct(i);
        if (m != null) m.set(UNCHECKED, at(i), v);
        else Target.store(array, pe, stream, i, v);
    }

    @Override
    MemorySegment wrap(short[] javaArray) {
        return MemorySegment.ofArray(javaArray);
    }

    private static short acquired(short value) {
        VarHandle.acquireFence();
        return value;
    }

    private long at(long i) {
        return array.offset + i * Short.BYTES;
    }
}
