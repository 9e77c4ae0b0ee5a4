package io.jshmem.spml.tcp;

import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Blocks;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.NumberType;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spml.common.LocalMemory;
import io.jshmem.spml.common.Request;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntPredicate;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Turns a context's calls into requests. All requests to one PE take one stream, so a fence has nothing to do. */
final class TcpChannel implements Channel {
    private final Endpoint endpoint;
    private final int id;
    private final int pieceBytes;

    /** The last ticket on each connection for which no caller has waited. */
    private final Map<Connection, Long> unconfirmed = new ConcurrentHashMap<>();

    private final AtomicReference<@Nullable RuntimeException> failureAtQuiet = new AtomicReference<>();

    TcpChannel(Endpoint endpoint, int id) {
        this.endpoint = endpoint;
        this.id = id;
        pieceBytes = Integer.highestOneBit(Math.min(128 << 10, endpoint.window() / 2));
    }

    @Override
    public void put(RemoteKey key, long offset, MemorySegment source) {
        start((TcpKey) key, offset, Request.put(0), source, null, whole(source), null);
    }

    @Override
    public void putStrided(RemoteKey key, long offset, MemorySegment source, Blocks blocks) {
        start((TcpKey) key, offset, Request.put(0), source, null, blocks, null);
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
        TcpKey target = (TcpKey) key;
        ((TcpKey) signalKey).check(signalOffset, Long.BYTES, true);
        Connection connection = endpoint.connectionTo(target.pe());
        // Not flushed, so that short data share a packet with their signal.
        var _ = queue(connection, target, offset, Request.put(0), source, null, whole(source), null);
        post(signalKey, signalOffset, signalOp, Long.BYTES, signalValue);
    }

    @Override
    public void get(RemoteKey key, long offset, MemorySegment destination) {
        fetch((TcpKey) key, offset, Request.get(0), null, null, whole(destination), destination);
    }

    @Override
    public void getStrided(RemoteKey key, long offset, MemorySegment destination, Blocks blocks) {
        fetch((TcpKey) key, offset, Request.get(0), null, null, blocks, destination);
    }

    @Override
    public void getNbi(RemoteKey key, long offset, MemorySegment destination) {
        if (LocalMemory.isShared(destination)) {
            LocalMemory.requireWritable(destination);
            Fetch.Bytes fetch = new Fetch.Bytes(failureAtQuiet, destination);
            start((TcpKey) key, offset, Request.get(0), null, null, whole(destination), fetch);
        } else {
            get(key, offset, destination);
        }
    }

    @Override
    public void accumulate(
            RemoteKey key,
            long offset,
            NumberType type,
            AccumulateOp op,
            MemorySegment values,
            @Nullable MemorySegment old) {
        long code = Request.accumulate(op, type, old != null);
        if (old == null) {
            start((TcpKey) key, offset, code, values, null, whole(values), null);
        } else {
            fetch((TcpKey) key, offset, code, values, null, whole(values), old);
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
        long code = Request.atomic(AtomicOp.COMPARE_SWAP, type.width(), true);
        fetch((TcpKey) key, offset, code, values, expected, whole(values), old);
    }

    private static Blocks whole(MemorySegment local) {
        return new Blocks(0, 0, local.byteSize(), 1);
    }

    /** Sends requests that {@link #quiet} will wait for. */
    private void start(
            TcpKey key,
            long offset,
            long code,
            @Nullable MemorySegment data,
            @Nullable MemorySegment comparands,
            Blocks blocks,
            Fetch.@Nullable Bytes fetch) {
        Connection connection = endpoint.connectionTo(key.pe());
        leave(connection, queue(connection, key, offset, code, data, comparands, blocks, fetch));
    }

    /** Sends requests, and waits for their replies. */
    private void fetch(
            TcpKey key,
            long offset,
            long code,
            @Nullable MemorySegment data,
            @Nullable MemorySegment comparands,
            Blocks blocks,
            MemorySegment destination) {
        LocalMemory.requireWritable(destination);
        Connection connection = endpoint.connectionTo(key.pe());
        Fetch.Bytes fetch = new Fetch.Bytes(new AtomicReference<>(), destination);
        try {
            await(connection, queue(connection, key, offset, code, data, comparands, blocks, fetch));
        } catch (RuntimeException | Error e) {
            fetch.cancel();
            throw e;
        }
        fetch.copySetAside();
        fetch.check();
    }

    /** Cuts a transfer into requests, and returns the last ticket, or 0. The caller flushes. */
    private long queue(
            Connection connection,
            TcpKey key,
            long offset,
            long code,
            @Nullable MemorySegment data,
            @Nullable MemorySegment comparands,
            Blocks blocks,
            Fetch.@Nullable Bytes fetch) {
        long ticket = 0;
        try {
            for (long block = 0; block < blocks.count(); block++) {
                long remote = offset + block * blocks.remoteStride();
                long local = block * blocks.localStride();
                key.check(remote, blocks.length(), Request.writes(code));
                for (long done = 0; done < blocks.length(); ) {
                    long piece = Request.withLength(code, (int) Math.min(blocks.length() - done, pieceBytes));
                    long taken = connection.tryRequest(
                            id, piece, key.region(), remote + done, data, comparands, fetch, local + done);
                    if (taken == 0) {
                        awaitRoom(connection, piece);
                    } else {
                        ticket = taken;
                        done += Request.length(piece);
                    }
                    if (fetch != null && done < blocks.length()) {
                        fetch.copySetAside();
                    }
                }
            }
            return ticket;
        } catch (RuntimeException | Error e) {
            leave(connection, ticket);
            throw e;
        }
    }

    @Override
    public long atomic(RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand) {
        Connection connection = endpoint.connectionTo(((TcpKey) key).pe());
        Fetch.Word old = new Fetch.Word(new AtomicReference<>(), null);
        await(connection, queueAtomic(connection, (TcpKey) key, offset, op, width, operand, comparand, old));
        old.check();
        return old.value;
    }

    @Override
    public void atomicNbi(
            RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand, LongConsumer result) {
        Connection connection = endpoint.connectionTo(((TcpKey) key).pe());
        Fetch.Word old = new Fetch.Word(failureAtQuiet, result);
        leave(connection, queueAtomic(connection, (TcpKey) key, offset, op, width, operand, comparand, old));
    }

    @Override
    public void post(RemoteKey key, long offset, AtomicOp op, int width, long operand) {
        Connection connection = endpoint.connectionTo(((TcpKey) key).pe());
        leave(connection, queueAtomic(connection, (TcpKey) key, offset, op, width, operand, 0, null));
    }

    private long queueAtomic(
            Connection connection,
            TcpKey key,
            long offset,
            AtomicOp op,
            int width,
            long operand,
            long comparand,
            @Nullable Fetch old) {
        key.check(offset, width, op != AtomicOp.READ);
        long code = Request.atomic(op, width, old != null);
        long ticket;
        while ((ticket = connection.tryAtomic(id, code, key.region(), offset, operand, comparand, old)) == 0) {
            awaitRoom(connection, code);
        }
        return ticket;
    }

    private void awaitRoom(Connection connection, long code) {
        endpoint.await(connection, () -> connection.hasRoom(code));
    }

    private void leave(Connection connection, long ticket) {
        if (ticket != 0) {
            connection.flush();
            unconfirmed.merge(connection, ticket, Math::max);
        }
    }

    private void await(Connection connection, long ticket) {
        connection.flush();
        endpoint.await(connection, () -> connection.hasCompleted(ticket));
    }

    @Override
    public void fence() {}

    @Override
    public void quiet() {
        quiet(_ -> true);
    }

    @Override
    public void quiet(int[] pes) {
        BitSet chosen = new BitSet();
        for (int pe : pes) {
            chosen.set(pe);
        }
        quiet(chosen::get);
    }

    private void quiet(IntPredicate pes) {
        if (!unconfirmed.isEmpty()) {
            List<Map.Entry<Connection, Long>> due = new ArrayList<>();
            unconfirmed.forEach((connection, ticket) -> {
                if (pes.test(connection.pe())) {
                    connection.confirm(ticket);
                    due.add(Map.entry(connection, ticket));
                }
            });
            for (Map.Entry<Connection, Long> each : due) {
                await(each.getKey(), each.getValue());
                unconfirmed.remove(each.getKey(), each.getValue());
                each.getKey().checkComplaint(id);
            }
        }
        Fetch.check(failureAtQuiet);
    }
}
