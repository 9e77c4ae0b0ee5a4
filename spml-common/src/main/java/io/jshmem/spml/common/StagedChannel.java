package io.jshmem.spml.common;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.os.Unchecked;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Blocks;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spml.common.Transfer.Kind;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Turns a context's calls into operations: cut at the borders of parts, and staged unless their memory is registered. */
final class StagedChannel implements Channel {
    private final Engine engine;
    private final LocalRegions regions;
    private final LongAdder bytes;
    private final Sequencer sequencer;
    private final Delivery atQuiet = new Delivery();

    StagedChannel(Engine engine, LocalRegions regions, LongAdder bytes) {
        this.engine = engine;
        this.regions = regions;
        this.bytes = bytes;
        sequencer = new Sequencer(engine);
    }

    @Override
    public void put(RemoteKey key, long offset, MemorySegment source) {
        var _ = write((StagedKey) key, offset, source, true);
    }

    @Override
    public void putNbi(RemoteKey key, long offset, MemorySegment source) {
        var _ = write((StagedKey) key, offset, source, false);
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
        StagedKey target = (StagedKey) key;
        ((StagedKey) signalKey).checkWord(signalOffset, Long.BYTES, true);
        long ticket = write(target, offset, source, true);
        var _ = startAtomic(
                (StagedKey) signalKey, signalOffset, signalOp, Long.BYTES, signalValue, 0, null, false, ticket);
    }

    /** Returns the last ticket, or 0. */
    private long write(StagedKey key, long offset, MemorySegment source, boolean freeSource) {
        key.checkRange(offset, source.byteSize(), true);
        Connection connection = connectionOf(key);
        long ticket = 0;
        long lastBorrowing = 0;
        for (long done = 0; done < source.byteSize(); ) {
            Transfer transfer = piece(Kind.PUT, key, offset + done, source, done);
            Staging.Buffer buffer = transfer.borrowed == null ? transfer.buffer : null;
            try {
                if (buffer != null) {
                    MemorySegment.copy(source, JAVA_BYTE, done, buffer.memory(), JAVA_BYTE, 0, transfer.length);
                }
            } catch (RuntimeException | InternalError e) {
                transfer.release();
                throw e;
            }
            ticket = sequencer.start(connection, transfer, key, offset + done, false);
            lastBorrowing = buffer == null ? ticket : lastBorrowing;
            done += transfer.length;
        }
        bytes.add(source.byteSize());
        if (freeSource) {
            connection.awaitRetired(lastBorrowing);
        }
        return ticket;
    }

    @Override
    public void get(RemoteKey key, long offset, MemorySegment destination) {
        getStrided(key, offset, destination, new Blocks(0, 0, destination.byteSize(), 1));
    }

    @Override
    public void getStrided(RemoteKey key, long offset, MemorySegment destination, Blocks blocks) {
        StagedKey target = (StagedKey) key;
        LocalMemory.requireWritable(destination);
        // Confined memory cannot be closed while its thread waits here, and another thread may fill it meanwhile.
        MemorySegment reachable = LocalMemory.isShared(destination)
                ? destination
                : Unchecked.MEMORY.asSlice(destination.address(), destination.byteSize());
        Delivery delivery = new Delivery();
        try {
            long ticket = 0;
            for (long i = 0; i < blocks.count(); i++) {
                MemorySegment block = reachable.asSlice(i * blocks.localStride(), blocks.length());
                ticket = read(target, offset + i * blocks.remoteStride(), block, delivery, true);
            }
            connectionOf(target).awaitRetired(ticket);
        } catch (RuntimeException | Error e) {
            delivery.cancel(engine);
            throw e;
        }
        delivery.check();
    }

    @Override
    public void getNbi(RemoteKey key, long offset, MemorySegment destination) {
        if (LocalMemory.isShared(destination)) {
            LocalMemory.requireWritable(destination);
            var _ = read((StagedKey) key, offset, destination, atQuiet, false);
        } else {
            get(key, offset, destination);
        }
    }

    /** Returns the last ticket, or 0. */
    private long read(StagedKey key, long offset, MemorySegment destination, Delivery delivery, boolean awaited) {
        key.checkRange(offset, destination.byteSize(), false);
        Connection connection = connectionOf(key);
        long ticket = 0;
        for (long done = 0; done < destination.byteSize(); ) {
            Transfer transfer = piece(Kind.GET, key, offset + done, destination, done);
            long at = done;
            long length = transfer.length;
            if (transfer.borrowed == null) {
                transfer.reader = data -> delivery.deliver(
                        () -> MemorySegment.copy(data, JAVA_BYTE, 0, destination, JAVA_BYTE, at, length));
            }
            ticket = sequencer.start(connection, transfer, key, offset + done, awaited);
            done += length;
        }
        bytes.add(destination.byteSize());
        return ticket;
    }

    /** The transfer that moves as much as one can of {@code local} from {@code done} on. */
    private Transfer piece(Kind kind, StagedKey key, long offset, MemorySegment local, long done) {
        long length = Math.min(local.byteSize() - done, key.leftIn(key.partAt(offset), offset));
        Transfer direct = length > Staging.MEDIUM_BYTES && local.isNative()
                ? withoutCopy(kind, local.asSlice(done, Math.min(length, Transfer.MOST_BYTES)))
                : null;
        if (direct != null) {
            return direct;
        }
        length = Math.min(length, Staging.LARGE_BYTES);
        return new Transfer(kind, engine.staging().take(length), length);
    }

    private @Nullable Transfer withoutCopy(Kind kind, MemorySegment local) {
        LocalMemory.requireAccessible(local);
        // The buffer carries no data, and counts the transfer as under way.
        Transfer transfer = new Transfer(kind, engine.staging().take(0), local.byteSize());
        transfer.address = local.address();
        transfer.borrowed = regions.borrow(local, kind == Kind.GET);
        if (transfer.borrowed == null) {
            transfer.release();
            return null;
        }
        return transfer;
    }

    @Override
    public long atomic(RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand) {
        StagedKey target = (StagedKey) key;
        if (needsSwapLoop(target, op)) {
            return bySwapping(target, offset, op, width, operand);
        }
        long[] old = new long[1];
        long ticket = startAtomic(target, offset, op, width, operand, comparand, value -> old[0] = value, true, 0);
        connectionOf(target).awaitRetired(ticket);
        return old[0];
    }

    @Override
    public void atomicNbi(
            RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand, LongConsumer result) {
        if (needsSwapLoop((StagedKey) key, op)) {
            result.accept(atomic(key, offset, op, width, operand, comparand));
            return;
        }
        LongConsumer guarded = value -> atQuiet.deliver(() -> result.accept(value));
        var _ = startAtomic((StagedKey) key, offset, op, width, operand, comparand, guarded, false, 0);
    }

    @Override
    public void post(RemoteKey key, long offset, AtomicOp op, int width, long operand) {
        var _ = startAtomic((StagedKey) key, offset, op, width, operand, 0, null, false, 0);
    }

    private boolean needsSwapLoop(StagedKey key, AtomicOp op) {
        return !connectionOf(key).wire().canFetch(op);
    }

    private long bySwapping(StagedKey key, long offset, AtomicOp op, int width, long operand) {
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
            StagedKey key,
            long offset,
            AtomicOp op,
            int width,
            long operand,
            long comparand,
            @Nullable LongConsumer result,
            boolean awaited,
            long after) {
        key.checkWord(offset, width, op != AtomicOp.READ);
        Connection connection = connectionOf(key);
        Staging.Buffer buffer = engine.staging().take(2 * Long.BYTES);
        // A read adds zero, which read-only memory does not allow; there no peer writes, and a get of one word serves.
        Kind kind = !key.isWritable() ? Kind.GET : result == null ? Kind.POST : Kind.FETCH;
        Transfer transfer = new Transfer(kind, buffer, width);
        transfer.op = op;
        transfer.after = after;
        store(buffer.memory(), 0, width, op == AtomicOp.READ ? 0 : operand);
        store(buffer.memory(), width, width, comparand);
        if (result != null) {
            long at = transfer.replyOffset();
            transfer.reader =
                    data -> result.accept(width == Long.BYTES ? data.get(JAVA_LONG, at) : data.get(JAVA_INT, at));
        }
        long ticket = sequencer.start(connection, transfer, key, offset, awaited);
        bytes.add(width);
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

    private Connection connectionOf(StagedKey key) {
        return engine.connectionTo(key.pe());
    }

    private static void store(MemorySegment memory, long offset, int width, long value) {
        if (width == Long.BYTES) {
            memory.set(JAVA_LONG, offset, value);
        } else {
            memory.set(JAVA_INT, offset, (int) value);
        }
    }
}
