package io.jshmem.runtime.link;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/** Shared words. A job's first calls run before the JIT has optimised them, and a buffer is then far quicker than a segment. */
public final class Words {
    private Words() {}

    public static LongBuffer of(MemorySegment memory) {
        return memory.asByteBuffer().order(ByteOrder.nativeOrder()).asLongBuffer();
    }

    public static long getAcquire(LongBuffer words, int index) {
        long value = words.get(index);
        VarHandle.acquireFence();
        return value;
    }

    public static void setRelease(LongBuffer words, int index, long value) {
        VarHandle.releaseFence();
        words.put(index, value);
    }
}
