package io.jshmem.mtl.psm;

import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Blocks;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.NumberType;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spml.common.LocalMemory;
import io.jshmem.spml.common.Request;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntPredicate;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A stream of operations. It owns nothing native, only a mark for each peer that it has used. */
final class PsmChannel implements Channel {
    private static final int MOST_LONG_TRANSFERS = 16;

    private final Initiator initiator;
    private final Queue<LongTransfer> longTransfers = new ConcurrentLinkedQueue<>();
    private final Map<Integer, PeerMark> marks = new ConcurrentHashMap<>();
    private final AtomicReference<@Nullable Supplier<RuntimeException>> firstFailure = new AtomicReference<>();

    PsmChannel(Initiator initiator) {
        this.initiator = initiator;
    }

    @Override
    public void put(RemoteKey key, long offset, MemorySegment source) {
        PsmKey to = (PsmKey) key;
        write(to.peer(), Operation.put(to.key(), offset, source.byteSize()), source);
    }

    @Override
    public void putNbi(RemoteKey key, long offset, MemorySegment source) {
        PsmKey to = (PsmKey) key;
        if (initiator.isLong(to.peer(), source.byteSize()) && LocalMemory.isShared(source)) {
            LocalMemory.requireAccessible(source);
            startLong(to.peer(), Operation.put(to.key(), offset, source.byteSize()), source);
        } else {
            put(key, offset, source);
        }
    }

    private void startLong(Peer peer, Operation operation, MemorySegment local) {
        longTransfers.removeIf(LongTransfer::isFinished);
        LongTransfer oldest = longTransfers.peek();
        if (oldest != null && longTransfers.size() >= MOST_LONG_TRANSFERS) {
            initiator.await(oldest);
        }
        longTransfers.add(initiator.startTransfer(peer, operation, local, this::failLater));
    }

    private void awaitLong(IntPredicate pes) {
        if (!longTransfers.isEmpty()) {
            List.copyOf(longTransfers).stream()
                    .filter(transfer -> pes.test(transfer.peer().pe()))
                    .forEach(initiator::await);
            longTransfers.removeIf(LongTransfer::isFinished);
        }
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
        PsmKey to = (PsmKey) key;
        var signal =
                new Operation.Signal(((PsmKey) signalKey).key(), signalOffset, signalValue, signalOp == AtomicOp.ADD);
        write(to.peer(), new Operation(Request.put(0), to.key(), offset, source.byteSize(), signal), source);
    }

    private void write(Peer peer, Operation operation, MemorySegment source) {
        if (initiator.isLong(peer, source.byteSize())) {
            LocalMemory.requireAccessible(source);
            initiator.transfer(peer, operation, source);
        } else if (operation.signal() == null && initiator.fitsOneMessage(source.byteSize())) {
            initiator.inject(mark(peer), operation, source);
        } else {
            initiator.sendChunks(peer, operation, source, null, null, deferred(peer, operation, null), mark(peer));
        }
    }

    @Override
    public void get(RemoteKey key, long offset, MemorySegment destination) {
        read((PsmKey) key, offset, destination, false);
    }

    @Override
    public void getNbi(RemoteKey key, long offset, MemorySegment destination) {
        read((PsmKey) key, offset, destination, LocalMemory.isShared(destination));
    }

    private void read(PsmKey from, long offset, MemorySegment destination, boolean later) {
        LocalMemory.requireWritable(destination);
        Peer peer = from.peer();
        Operation operation = new Operation(Request.get(0), from.key(), offset, destination.byteSize(), null);
        if (initiator.isLong(peer, destination.byteSize()) && later) {
            startLong(peer, operation, destination);
        } else if (initiator.isLong(peer, destination.byteSize())) {
            initiator.transfer(peer, operation, destination);
        } else if (later) {
            initiator.sendChunks(peer, operation, null, null, destination, deferred(peer, operation, null), mark(peer));
        } else {
            fetch(peer, operation, null, null, destination);
        }
    }

    /** Overlaps the blocks' round trips, on a channel of their own. */
    @Override
    public void getStrided(RemoteKey key, long offset, MemorySegment destination, Blocks blocks) {
        PsmChannel batch = new PsmChannel(initiator);
        for (long i = 0; i < blocks.count(); i++) {
            MemorySegment block = destination.asSlice(i * blocks.localStride(), blocks.length());
            batch.getNbi(key, offset + i * blocks.remoteStride(), block);
        }
        batch.quiet();
    }

    @Override
    public long atomic(RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand) {
        PsmKey at = (PsmKey) key;
        Word word = new Word(op, width, operand, comparand);
        fetch(at.peer(), word.at(at, offset, true), word.values(), word.expected(), word.old());
        return word.result();
    }

    @Override
    public void atomicNbi(
            RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand, LongConsumer result) {
        PsmKey at = (PsmKey) key;
        Peer peer = at.peer();
        Word word = new Word(op, width, operand, comparand);
        Operation operation = word.at(at, offset, true);
        Completion completion = deferred(peer, operation, () -> result.accept(word.result()));
        initiator.sendChunks(peer, operation, word.values(), word.expected(), word.old(), completion, mark(peer));
    }

    @Override
    public void post(RemoteKey key, long offset, AtomicOp op, int width, long operand) {
        PsmKey at = (PsmKey) key;
        Word word = new Word(op, width, operand, 0);
        update(at.peer(), word.at(at, offset, false), word.values());
    }

    @Override
    public void accumulate(
            RemoteKey key,
            long offset,
            NumberType type,
            AccumulateOp op,
            MemorySegment values,
            @Nullable MemorySegment old) {

        PsmKey at = (PsmKey) key;
        Operation operation =
                new Operation(Request.accumulate(op, type, old != null), at.key(), offset, values.byteSize(), null);
        if (old == null) {
            update(at.peer(), operation, values);
        } else {
            LocalMemory.requireWritable(old);
            fetch(at.peer(), operation, values, null, old);
        }
    }

    @Override
    public void compareSwap(
            RemoteKey key,
            long offset,
            NumberType type,
            MemorySegment expected,
            MemorySegment values,
            MemorySegment old) {
        LocalMemory.requireWritable(old);
        PsmKey at = (PsmKey) key;
        long code = Request.atomic(AtomicOp.COMPARE_SWAP, type.width(), true);
        Operation operation = new Operation(code, at.key(), offset, values.byteSize(), null);
        fetch(at.peer(), operation, values, expected, old);
    }

    private void update(Peer peer, Operation operation, @Nullable MemorySegment values) {
        initiator.sendChunks(peer, operation, values, null, null, deferred(peer, operation, null), mark(peer));
    }

    private void fetch(
            Peer peer,
            Operation operation,
            @Nullable MemorySegment values,
            @Nullable MemorySegment expected,
            MemorySegment results) {
        Completion completion = new Completion(initiator.localPe(), peer.pe(), operation, null, null);
        initiator.sendChunks(peer, operation, values, expected, results, completion, null);
    }

    /** Active messages keep their order, but would overtake the matched queue. */
    @Override
    public void fence() {
        awaitLong(_ -> true);
    }

    @Override
    public void quiet() {
        awaitLong(_ -> true);
        for (PeerMark mark : marks.values()) {
            initiator.await(mark.peer(), mark.lastTicket());
        }
        throwIfFailed();
    }

    @Override
    public void quiet(int[] pes) {
        for (int pe : pes) {
            awaitLong(other -> other == pe);
            PeerMark mark = marks.get(pe);
            if (mark != null) {
                initiator.await(mark.peer(), mark.lastTicket());
            }
        }
        throwIfFailed();
    }

    /** Keeps a failure for the next quiet. */
    void failLater(Supplier<RuntimeException> failure) {
        firstFailure.compareAndSet(null, failure);
    }

    private void throwIfFailed() {
        Supplier<RuntimeException> failure = firstFailure.get() == null ? null : firstFailure.getAndSet(null);
        if (failure != null) {
            throw failure.get();
        }
    }

    private Completion deferred(Peer peer, Operation operation, @Nullable Runnable onSuccess) {
        return new Completion(initiator.localPe(), peer.pe(), operation, this::failLater, onSuccess);
    }

    private PeerMark mark(Peer peer) {
        PeerMark known = marks.get(peer.pe());
        return known != null
                ? known
                : marks.computeIfAbsent(peer.pe(), _ -> new PeerMark(this, initiator.localPe(), peer));
    }
}
