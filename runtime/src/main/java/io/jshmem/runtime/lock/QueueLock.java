package io.jshmem.runtime.lock;

import io.jshmem.runtime.memory.Element;
import io.jshmem.runtime.memory.Memory;
import io.jshmem.runtime.memory.Storage;
import io.jshmem.runtime.profile.WaitCause;
import io.jshmem.runtime.progress.Wait;
import io.jshmem.spi.spml.AtomicOp;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The queue lock of Mellor-Crummey and Scott: a PE joins by swapping itself into the tail, and then polls its own memory.
 * A PE has one place in the queue, so its threads first pass a local gate. PEs are stored plus one, and 0 is nobody.
 *
 * <pre>
 * | tail (used on the home PE only) | ... | successor | granted | predecessor |
 * </pre>
 */
public final class QueueLock {
    private static final long TAIL = 0;
    private static final long SUCCESSOR = 128;
    private static final long GRANTED = SUCCESSOR + Long.BYTES;
    private static final long PREDECESSOR = GRANTED + Long.BYTES;
    private static final long BYTES = 256;
    private static final long NOBODY = 0;
    private static final VarHandle WORD = ValueLayout.JAVA_LONG.varHandle();

    private final Memory memory;
    private final Storage storage;
    private final MemorySegment own;
    private final int home;
    private final long me;

    /** The thread that holds or awaits the lock for this PE. */
    private final AtomicReference<@Nullable Thread> gate = new AtomicReference<>();

    /** Collective. */
    public QueueLock(Memory memory) {
        this.memory = memory;
        storage = memory.allocations().allocate("newLock", () -> "newLock()", Element.BYTE, BYTES, SUCCESSOR);
        own = storage.region().slice(storage.offset(), BYTES);
        home = (int) (storage.id() % memory.job().nPes());
        me = memory.job().myPe() + 1L;
    }

    public void lock() {
        requireNotHeld("lock");
        memory.waits().flush();
        if (!tryGate()) {
            memory.waits().await(new GateWait());
        }
        try {
            long predecessor = swapTail();
            if (predecessor != NOBODY) {
                queueBehind(predecessor);
            }
        } catch (RuntimeException e) {
            gate.setRelease(null);
            throw e;
        }
    }

    public boolean tryLock() {
        requireNotHeld("tryLock");
        boolean taken = false;
        if (tryGate()) {
            try {
                taken = replaceTail(NOBODY, me);
            } finally {
                if (!taken) {
                    gate.setRelease(null);
                }
            }
        }
        if (!taken) {
            memory.waits().idle();
        }
        return taken;
    }

    public void unlock() {
        storage.requireLive();
        if (!Thread.currentThread().equals(gate.get())) {
            throw misuse("unlock", "which this thread does not hold");
        }
        try {
            memory.streams().defaultStream().quietBeforeRelease();
            if (ownWord(SUCCESSOR) != NOBODY || !replaceTail(me, NOBODY)) {
                handOver();
            }
        } finally {
            gate.setRelease(null);
        }
    }

    public void free() {
        Runnable check = () -> {
            storage.requireLive();
            if (gate.get() != null) {
                throw misuse("free", "which this PE holds or awaits; unlock it first");
            }
        };
        memory.free(() -> "free() of lock #" + storage.id(), check, storage);
    }

    private void queueBehind(long predecessor) {
        WORD.setRelease(own, PREDECESSOR, predecessor);
        setWord((int) predecessor - 1, SUCCESSOR, me);
        memory.waits().await(new WordWait(GRANTED));
        WORD.setRelease(own, GRANTED, NOBODY);
        WORD.setRelease(own, PREDECESSOR, NOBODY);
    }

    /** A successor that has swapped the tail may not have told us yet. */
    private void handOver() {
        memory.waits().await(new WordWait(SUCCESSOR));
        long successor = ownWord(SUCCESSOR);
        WORD.setRelease(own, SUCCESSOR, NOBODY);
        setWord((int) successor - 1, GRANTED, me);
    }

    private long swapTail() {
        MemorySegment mapped = mapped(home);
        return mapped != null
                ? (long) WORD.getAndSet(mapped, storage.offset() + TAIL, me)
                : atomic(home, TAIL, AtomicOp.SWAP, me, 0);
    }

    private boolean replaceTail(long expected, long value) {
        MemorySegment mapped = mapped(home);
        return mapped != null
                ? WORD.compareAndSet(mapped, storage.offset() + TAIL, expected, value)
                : atomic(home, TAIL, AtomicOp.COMPARE_SWAP, value, expected) == expected;
    }

    private void setWord(int pe, long word, long value) {
        MemorySegment mapped = mapped(pe);
        if (mapped != null) {
            WORD.setRelease(mapped, storage.offset() + word, value);
        } else {
            memory.streams()
                    .internal()
                    .post(storage.peer(pe), storage.offset() + word, AtomicOp.SWAP, Long.BYTES, value);
        }
    }

    private @Nullable MemorySegment mapped(int pe) {
        var table = storage.mappedForAtomics;
        return pe < table.length ? table[pe] : null;
    }

    private long atomic(int pe, long word, AtomicOp op, long operand, long comparand) {
        storage.requireLive();
        return memory.streams()
                .internal()
                .atomic(storage.peer(pe), storage.offset() + word, op, Long.BYTES, operand, comparand);
    }

    private long ownWord(long word) {
        return (long) WORD.getAcquire(own, word);
    }

    private boolean tryGate() {
        return gate.get() == null && gate.compareAndSet(null, Thread.currentThread());
    }

    private void requireNotHeld(String operation) {
        storage.requireLive();
        if (Thread.currentThread().equals(gate.get())) {
            throw misuse(operation, "which this thread holds already; it is not reentrant");
        }
    }

    private IllegalStateException misuse(String operation, String problem) {
        return new IllegalStateException(
                "PE " + (me - 1) + ": " + operation + " of lock #" + storage.id() + ", " + problem);
    }

    private final class GateWait extends LockWait {
        @Override
        public boolean isOver() {
            return tryGate();
        }
    }

    private final class WordWait extends LockWait {
        private final long word;

        WordWait(long word) {
            this.word = word;
        }

        @Override
        public boolean isOver() {
            return ownWord(word) != NOBODY;
        }
    }

    private abstract class LockWait implements Wait {
        @Override
        public WaitCause cause() {
            return WaitCause.LOCK;
        }

        /** The holder is at the head of the queue; finding it now keeps a store out of every lock. */
        @Override
        public String describe() {
            long holder = me;
            long ahead = ownWord(PREDECESSOR);
            for (int hops = 0; ahead != NOBODY && hops < memory.job().nPes(); hops++) {
                holder = ahead;
                ahead = atomic((int) holder - 1, PREDECESSOR, AtomicOp.READ, 0, 0);
            }
            return "lock #" + storage.id() + ", held by PE " + (holder - 1);
        }
    }
}
