package io.jshmem.runtime.progress;

import io.jshmem.os.Futex;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.function.BooleanSupplier;

/**
 * A shared word on which the PEs of a node sleep. It is odd while somebody may sleep, and each ring moves it on, so a
 * ring between a sleeper's last look and its system call is not lost.
 */
public final class Bell {
    private static final VarHandle WORD = ValueLayout.JAVA_INT.varHandle();

    private static final int PAUSES_FOR_A_STORE = 8;

    private final MemorySegment memory;
    private final long offset;

    /** The word again, for the look that every round takes: it spares a job's first rounds the linking of a handle. */
    private final IntBuffer view;

    public Bell(MemorySegment memory, long offset) {
        this.memory = memory;
        this.offset = offset;
        view = memory.asSlice(offset, Integer.BYTES)
                .asByteBuffer()
                .order(ByteOrder.nativeOrder())
                .asIntBuffer();
    }

    /**
     * Wakes the sleepers, if any. Call it after the store that they wait for. A fence between that store and this call
     * would slow every barrier, so there is none: a sleeper pauses to let the store arrive, and at worst sleeps out its time.
     */
    public void ring() {
        int word = view.get(0);
        VarHandle.acquireFence();
        if ((word & 1) != 0) {
            wake(word);
        }
    }

    /** Apart, since the JIT inlines a handle's code into even the rarest branch. */
    private void wake(int word) {
        if (view.get(0) == word && WORD.compareAndSet(memory, offset, word, word + 1)) {
            Futex.wakeAll(memory, offset);
        }
    }

    /** Sleeps until the bell rings or the time is up, unless {@code isOver} holds once a ring can no longer be missed. */
    public void sleepUnless(BooleanSupplier isOver, long nanos) {
        int armed = (int) WORD.getAndBitwiseOr(memory, offset, 1) | 1;
        for (int pause = 0; pause < PAUSES_FOR_A_STORE; pause++) {
            Thread.onSpinWait();
        }
        if (!isOver.getAsBoolean()) {
            Futex.await(memory, offset, armed, nanos);
        }
    }
}
