package io.jshmem.runtime.rma;

import io.jshmem.memheap.PeerKey;
import io.jshmem.memheap.Routes;
import io.jshmem.runtime.progress.ComponentErrors;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Blocks;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.NumberType;
import io.jshmem.spi.spml.RemoteKey;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One channel over all paths: it sends each operation through mapped memory or to the peer's transport. Its quiet completes
 * the transports' work; stores to mapped memory are published by the fence or release that follows.
 */
final class RoutingChannel implements PeerChannel {
    private static final AtomicLongFieldUpdater<RoutingChannel> ISSUED =
            AtomicLongFieldUpdater.newUpdater(RoutingChannel.class, "issued");
    private static final AtomicLongFieldUpdater<RoutingChannel> CLAIMED =
            AtomicLongFieldUpdater.newUpdater(RoutingChannel.class, "claimed");
    private static final AtomicLongFieldUpdater<RoutingChannel> COMPLETED =
            AtomicLongFieldUpdater.newUpdater(RoutingChannel.class, "completed");

    /** Data and atomics may take different paths to one PE. */
    private enum Path {
        DATA,
        ATOMICS
    }

    private final Streams streams;
    private final Routes routes;
    private final boolean forProgram;
    private final AtomicReferenceArray<@Nullable PeerChannel> channels;

    // Counts rather than a flag, so that one thread's quiet cannot hide another's operation.
    private volatile long issued;
    private volatile long completed;

    /** The highest ticket that a quiet has set out to complete. Until one claims it, operations share a ticket. */
    private volatile long claimed;

    /** The last operation to a PE that a second path also reaches, and that a transport's fence cannot hold back. */
    private final AtomicLong lastOvertakable = new AtomicLong();

    RoutingChannel(Streams streams, boolean forProgram) {
        this.forProgram = forProgram;
        this.streams = streams;
        routes = streams.routes();
        channels = new AtomicReferenceArray<>(routes.transports().size());
    }

    /** Whether no transport has anything left to complete. */
    boolean isIdle() {
        return issued == completed;
    }

    @Override
    public void put(RemoteKey key, long offset, MemorySegment source) {
        PeerKey peer = (PeerKey) key;
        try {
            channelTo(peer, Path.DATA).put(peer, offset, source);
        } catch (ComponentException e) {
            throw translated(e);
        }
        started(peer, Path.DATA);
    }

    @Override
    public void putNbi(RemoteKey key, long offset, MemorySegment source) {
        start(key, Path.DATA, (channel, to) -> channel.putNbi(to, offset, source));
    }

    @Override
    public void putStrided(RemoteKey key, long offset, MemorySegment source, Blocks blocks) {
        start(key, Path.DATA, (channel, to) -> channel.putStrided(to, offset, source, blocks));
    }

    @Override
    public void get(RemoteKey key, long offset, MemorySegment destination) {
        finish(key, Path.DATA, (channel, from) -> channel.get(from, offset, destination));
    }

    @Override
    public void getNbi(RemoteKey key, long offset, MemorySegment destination) {
        PeerKey peer = (PeerKey) key;
        try {
            channelTo(peer, Path.DATA).getNbi(peer, offset, destination);
        } catch (ComponentException e) {
            throw translated(e);
        }
        started(peer, Path.DATA);
    }

    @Override
    public void getWordNbi(PeerKey peer, long offset, Object javaArray, int index) {
        try {
            channelTo(peer, Path.DATA).getWordNbi(peer, offset, javaArray, index);
        } catch (ComponentException e) {
            throw translated(e);
        }
        started(peer, Path.DATA);
    }

    @Override
    public void getStrided(RemoteKey key, long offset, MemorySegment destination, Blocks blocks) {
        finish(key, Path.DATA, (channel, from) -> channel.getStrided(from, offset, destination, blocks));
    }

    @Override
    public long atomic(RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand) {
        try {
            return channelTo((PeerKey) key, Path.ATOMICS).atomic(key, offset, op, width, operand, comparand);
        } catch (ComponentException e) {
            throw translated(e);
        }
    }

    @Override
    public void post(RemoteKey key, long offset, AtomicOp op, int width, long operand) {
        PeerKey peer = (PeerKey) key;
        try {
            channelTo(peer, Path.ATOMICS).post(peer, offset, op, width, operand);
        } catch (ComponentException e) {
            throw translated(e);
        }
        started(peer, Path.ATOMICS);
    }

    @Override
    public void addFloatingNbi(PeerKey peer, long offset, NumberType type, long bits, @Nullable LongConsumer result) {
        try {
            channelTo(peer, Path.ATOMICS).addFloatingNbi(peer, offset, type, bits, result);
        } catch (ComponentException e) {
            throw translated(e);
        }
        started(peer, Path.ATOMICS);
    }

    @Override
    public void atomicNbi(
            RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand, LongConsumer result) {
        start(key, Path.ATOMICS, (channel, at) -> channel.atomicNbi(at, offset, op, width, operand, comparand, result));
    }

    @Override
    public void accumulate(
            RemoteKey key,
            long offset,
            NumberType type,
            AccumulateOp op,
            MemorySegment values,
            @Nullable MemorySegment old) {
        start(key, Path.ATOMICS, (channel, at) -> channel.accumulate(at, offset, type, op, values, old));
    }

    @Override
    public void compareSwap(
            RemoteKey key,
            long offset,
            NumberType type,
            MemorySegment expected,
            MemorySegment values,
            MemorySegment old) {
        finish(key, Path.ATOMICS, (channel, at) -> channel.compareSwap(at, offset, type, expected, values, old));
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
        PeerKey data = (PeerKey) key;
        PeerKey signal = (PeerKey) signalKey;
        if (!isMapped(data, Path.DATA)
                && !isMapped(signal, Path.ATOMICS)
                && route(data, Path.DATA) == route(signal, Path.ATOMICS)) {
            start(
                    key,
                    Path.DATA,
                    (channel, to) ->
                            channel.putSignal(to, offset, source, signal, signalOffset, signalOp, signalValue));
        } else {
            put(key, offset, source);
            fence();
            post(signalKey, signalOffset, signalOp, Long.BYTES, signalValue);
        }
    }

    @Override
    public void fence() {
        VarHandle.releaseFence();
        if (lastOvertakable.get() > completed) {
            quiet();
        } else if (!isIdle()) {
            forEachOpen(Channel::fence);
        }
    }

    @Override
    public void quiet() {
        long upTo = issued;
        if (upTo != completed) {
            CLAIMED.accumulateAndGet(this, upTo, Math::max);
            forEachOpen(Channel::quiet);
            COMPLETED.accumulateAndGet(this, upTo, Math::max);
        }
    }

    @Override
    public void quiet(int[] pes) {
        for (int route = 0; route < channels.length() && !isIdle(); route++) {
            int which = route;
            int[] served = Arrays.stream(pes)
                    .filter(pe -> routes.forData(pe) == which || routes.forAtomics(pe) == which)
                    .toArray();
            if (served.length > 0) {
                ifOpen(route, channel -> channel.quiet(served));
            }
        }
    }

    @Override
    public void close() {
        forEachOpen(Channel::close);
    }

    /** For an operation that may still be under way on return. The commonest ones spell this out, to save the lambda. */
    private void start(RemoteKey key, Path path, BiConsumer<Channel, RemoteKey> operation) {
        finish(key, path, operation);
        started((PeerKey) key, path);
    }

    private void started(PeerKey peer, Path path) {
        if (!isMapped(peer, path)) {
            long ticket = issued;
            if (ticket <= claimed) {
                ticket = ISSUED.incrementAndGet(this);
            }
            if (streams.hasTwoPathsTo(peer.pe())) {
                lastOvertakable.accumulateAndGet(ticket, Math::max);
            }
        }
    }

    private void finish(RemoteKey key, Path path, BiConsumer<Channel, RemoteKey> operation) {
        try {
            operation.accept(channelTo((PeerKey) key, path), key);
        } catch (ComponentException e) {
            throw translated(e);
        }
    }

    private PeerChannel channelTo(PeerKey peer, Path path) {
        return isMapped(peer, path) ? MappedChannel.INSTANCE : channel(route(peer, path));
    }

    private RuntimeException translated(ComponentException e) {
        return ComponentErrors.translate(streams.health(), e);
    }

    private boolean isMapped(PeerKey peer, Path path) {
        return peer.memory() != null && (path == Path.DATA || routes.allowsCpuAtomics());
    }

    private int route(PeerKey peer, Path path) {
        return path == Path.DATA ? routes.forData(peer.pe()) : routes.forAtomics(peer.pe());
    }

    private PeerChannel channel(int route) {
        PeerChannel open = channels.get(route);
        if (open != null) {
            return open;
        }
        PeerChannel opened = new BatchingChannel(routes, route, streams.batches(), streams.pes(), forProgram);
        PeerChannel winner = channels.compareAndExchange(route, null, opened);
        if (winner == null) {
            return opened;
        }
        opened.close();
        return winner;
    }

    private void forEachOpen(Consumer<Channel> action) {
        for (int route = 0; route < channels.length(); route++) {
            ifOpen(route, action);
        }
    }

    private void ifOpen(int route, Consumer<Channel> action) {
        Channel channel = channels.get(route);
        try {
            if (channel != null) {
                action.accept(channel);
            }
        } catch (ComponentException e) {
            throw translated(e);
        }
    }
}
