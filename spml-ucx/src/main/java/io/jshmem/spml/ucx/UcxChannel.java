package io.jshmem.spml.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Blocks;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spml.ucx.Operation.Kind;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Turns a context's calls into operations: cut at the borders of parts, and staged unless their memory is registered. */
final class UcxChannel implements Channel {
    /** Bounds how long one call into UCX can keep the lock. */
    private static final long LARGEST_PIECE = 16 << 20;

    /** Can reach any memory that is not confined. */
    private static final Thread STRANGER = new Thread("never started");

    private final Shared shared;
    private final Sequencer sequencer;
    private final Landing atQuiet = new Landing();

    /** What all channels of a PE have in common. */
    record Shared(Worker worker, Endpoints endpoints, Staging staging, LocalRegions regions, LongAdder bytes) {}

    UcxChannel(Shared shared) {
        this.shared = shared;
        sequencer = new Sequencer(shared.worker());
    }

    @Override
    public void put(RemoteKey key, long offset, MemorySegment source) {
        var _ = write((UcxKey) key, offset, source, true);
    }

    @Override
    public void putNbi(RemoteKey key, long offset, MemorySegment source) {
        var _ = write((UcxKey) key, offset, source, false);
    }

    @Override
    public void putSignal(
            RemoteKey key,
            long offset,
            MemorySegment source,
            RemoteKey signalKey,
            long signalOffset,
            AtomicOp signalOp,
            long signalValue) {
        UcxKey target = (UcxKey) key;
        ((UcxKey) signalKey).checkWord(signalOffset, Long.BYTES, true);
        long ticket = write(target, offset, source, true);
        endpointOf(target).awaitAhead(ticket);
        post(signalKey, signalOffset, signalOp, Long.BYTES, signalValue);
    }

    /** Returns the last ticket, or 0. */
    private long write(UcxKey key, long offset, MemorySegment source, boolean freeSource) {
        key.checkRange(offset, source.byteSize(), true);
        Endpoint endpoint = endpointOf(key);
        long ticket = 0;
        long lastBorrowing = 0;
        for (long done = 0; done < source.byteSize(); ) {
            Operation operation = piece(Kind.PUT, key, offset + done, source, done);
            Staging.Buffer buffer = operation.borrowed == null ? operation.buffer : null;
            try {
                if (buffer != null) {
                    MemorySegment.copy(source, done, buffer.memory(), 0, operation.length);
                }
            } catch (RuntimeException | InternalError e) {
                operation.release();
                throw e;
            }
            ticket = sequencer.start(endpoint, operation, key, offset + done, false);
            lastBorrowing = buffer == null ? ticket : lastBorrowing;
            done += operation.length;
        }
        shared.bytes().add(source.byteSize());
        if (freeSource) {
            endpoint.awaitRetired(lastBorrowing);
        }
        return ticket;
    }

    @Override
    public void get(RemoteKey key, long offset, MemorySegment destination) {
        getStrided(key, offset, destination, new Blocks(0, 0, destination.byteSize(), 1));
    }

    @Override
    public void getStrided(RemoteKey key, long offset, MemorySegment destination, Blocks blocks) {
        UcxKey target = (UcxKey) key;
        requireWritable(destination);
        // Confined memory cannot be closed while its thread waits here, and another thread may fill it meanwhile.
        MemorySegment reachable = destination.isAccessibleBy(STRANGER)
                ? destination
                : MemorySegment.ofAddress(destination.address()).reinterpret(destination.byteSize());
        Landing landing = new Landing();
        try {
            long ticket = 0;
            for (long i = 0; i < blocks.count(); i++) {
                MemorySegment block = reachable.asSlice(i * blocks.localStride(), blocks.length());
                ticket = read(target, offset + i * blocks.remoteStride(), block, landing, true);
            }
            endpointOf(target).awaitRetired(ticket);
        } catch (RuntimeException | Error e) {
            landing.cancel(shared.worker());
            throw e;
        }
        landing.check();
    }

    @Override
    public void getNbi(RemoteKey key, long offset, MemorySegment destination) {
        if (destination.isAccessibleBy(STRANGER)) {
            requireWritable(destination);
            var _ = read((UcxKey) key, offset, destination, atQuiet, false);
        } else {
            get(key, offset, destination);
        }
    }

    /** Returns the last ticket, or 0. */
    private long read(UcxKey key, long offset, MemorySegment destination, Landing landing, boolean attended) {
        key.checkRange(offset, destination.byteSize(), false);
        Endpoint endpoint = endpointOf(key);
        long ticket = 0;
        for (long done = 0; done < destination.byteSize(); ) {
            Operation operation = piece(Kind.GET, key, offset + done, destination, done);
            long at = done;
            long length = operation.length;
            if (operation.borrowed == null) {
                operation.reader = data -> landing.deliver(() -> MemorySegment.copy(data, 0, destination, at, length));
            }
            ticket = sequencer.start(endpoint, operation, key, offset + done, attended);
            done += length;
        }
        shared.bytes().add(destination.byteSize());
        return ticket;
    }

    /** The operation that moves as much as one can of {@code local} from {@code done} on. */
    private Operation piece(Kind kind, UcxKey key, long offset, MemorySegment local, long done) {
        long length = Math.min(local.byteSize() - done, key.leftIn(key.partAt(offset), offset));
        Operation direct = length > Staging.MEDIUM_BYTES && local.isNative()
                ? withoutCopy(kind, local.asSlice(done, Math.min(length, LARGEST_PIECE)))
                : null;
        if (direct != null) {
            return direct;
        }
        length = Math.min(length, Staging.LARGE_BYTES);
        return new Operation(kind, shared.staging().take(length), length);
    }

    private @Nullable Operation withoutCopy(Kind kind, MemorySegment local) {
        requireAccessible(local);
        // The buffer carries no data, and counts the operation as under way.
        Operation operation = new Operation(kind, shared.staging().take(0), local.byteSize());
        operation.address = local.address();
        operation.borrowed = shared.regions().borrow(local, kind == Kind.GET);
        if (operation.borrowed == null) {
            operation.release();
            return null;
        }
        return operation;
    }

    @Override
    public long atomic(RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand) {
        UcxKey target = (UcxKey) key;
        if (needsSwapLoop(target, op)) {
            return bySwapping(target, offset, op, width, operand);
        }
        long[] old = new long[1];
        long ticket = startAtomic(target, offset, op, width, operand, comparand, value -> old[0] = value, true);
        endpointOf(target).awaitRetired(ticket);
        return old[0];
    }

    @Override
    public void atomicNbi(
            RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand, LongConsumer result) {
        if (needsSwapLoop((UcxKey) key, op)) {
            result.accept(atomic(key, offset, op, width, operand, comparand));
            return;
        }
        LongConsumer guarded = value -> atQuiet.deliver(() -> result.accept(value));
        var _ = startAtomic((UcxKey) key, offset, op, width, operand, comparand, guarded, false);
    }

    @Override
    public void post(RemoteKey key, long offset, AtomicOp op, int width, long operand) {
        var _ = startAtomic((UcxKey) key, offset, op, width, operand, 0, null, false);
    }

    /** In Debian's build of 1.13.1, the loopback's fetching AND, OR and XOR take the word itself for the operand. */
    private boolean needsSwapLoop(UcxKey key, AtomicOp op) {
        return (op == AtomicOp.AND || op == AtomicOp.OR || op == AtomicOp.XOR)
                && shared.endpoints().isOwn(key.pe());
    }

    private long bySwapping(UcxKey key, long offset, AtomicOp op, int width, long operand) {
        long seen = 0;
        long expected;
        do {
            expected = seen;
            long combined = op == AtomicOp.AND
                    ? expected & operand
                    : op == AtomicOp.OR ? expected | operand : expected ^ operand;
            seen = atomic(key, offset, AtomicOp.COMPARE_SWAP, width, combined, expected);
        } while (seen != expected);
        return seen;
    }

    private long startAtomic(
            UcxKey key,
            long offset,
            AtomicOp op,
            int width,
            long operand,
            long comparand,
            @Nullable LongConsumer result,
            boolean attended) {
        key.checkWord(offset, width, op != AtomicOp.READ);
        Endpoint endpoint = endpointOf(key);
        Staging.Buffer buffer = shared.staging().take(2 * Long.BYTES);
        // A read adds zero, which read-only memory does not allow; there no peer writes, and a get of one word serves.
        Kind kind = !key.isWritable() ? Kind.GET : result == null ? Kind.POST : Kind.FETCH;
        Operation operation = new Operation(kind, buffer, width);
        operation.op = op;
        if (op == AtomicOp.COMPARE_SWAP) {
            store(buffer.memory(), 0, width, comparand);
            store(buffer.memory(), Operation.REPLY_OFFSET, width, operand);
        } else {
            store(buffer.memory(), 0, width, op == AtomicOp.READ ? 0 : operand);
        }
        if (result != null) {
            long at = kind == Kind.GET ? 0 : Operation.REPLY_OFFSET;
            operation.reader =
                    data -> result.accept(width == Long.BYTES ? data.get(JAVA_LONG, at) : data.get(JAVA_INT, at));
        }
        long ticket = sequencer.start(endpoint, operation, key, offset, attended);
        shared.bytes().add(width);
        return ticket;
    }

    @Override
    public void fence() {
        sequencer.fence();
    }

    @Override
    public void quiet() {
        sequencer.quiet(_ -> true);
        atQuiet.check();
    }

    @Override
    public void quiet(int[] pes) {
        BitSet chosen = new BitSet();
        for (int pe : pes) {
            chosen.set(pe);
        }
        sequencer.quiet(chosen::get);
        atQuiet.check();
    }

    private Endpoint endpointOf(UcxKey key) {
        return shared.endpoints().to(key.pe());
    }

    private static void store(MemorySegment memory, long offset, int width, long value) {
        if (width == Long.BYTES) {
            memory.set(JAVA_LONG, offset, value);
        } else {
            memory.set(JAVA_INT, offset, (int) value);
        }
    }

    private static void requireWritable(MemorySegment destination) {
        if (destination.isReadOnly()) {
            throw new IllegalArgumentException("the destination is read-only");
        }
        requireAccessible(destination);
    }

    /** Has the JVM throw if the memory is closed, or confined to another thread. */
    private static void requireAccessible(MemorySegment memory) {
        if (memory.isNative() && memory.byteSize() > 0) {
            var _ = memory.get(JAVA_BYTE, 0);
        }
    }
}
