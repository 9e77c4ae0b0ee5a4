package io.jshmem.runtime.rma;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.memheap.PeerKey;
import io.jshmem.memheap.Routes;
import io.jshmem.memheap.Unregistered;
import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Blocks;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.Messenger;
import io.jshmem.spi.spml.NumberType;
import io.jshmem.spi.spml.RemoteKey;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Stands before one transport's channel, with {@link PeerKey}s as keys, and sends some operations as requests over links
 * instead: small ones that come in a burst, accumulates, and all that the transport cannot serve. A link keeps order, and
 * each {@link Lane} orders its two paths, so the memory model is the channel's.
 */
final class BatchingChannel implements PeerChannel {
    /** Above this, an operation's own bytes outweigh the cost of sending it alone. */
    static final int SMALL_BYTES = 256;

    /** The most of a strided transfer that is packed at a time. */
    private static final int PACKED_BYTES = 256 << 10;

    private interface PartAction {
        void move(long offset, MemorySegment local, Blocks blocks);
    }

    private final Channel channel;
    private final Batches batches;
    private final Burst burst;
    private final Routes routes;
    private final int route;
    private final boolean gathers;
    private final boolean gathersAtomics;
    private final boolean linkCarriesAtomics;
    private final int burstLength;
    private final AtomicReferenceArray<@Nullable Lane> lanes;
    private final Queue<Lane> lanesInUse = new ConcurrentLinkedQueue<>();
    private final FirstFailure failures = new FirstFailure();
    private final Caller inBurst = new Caller(failures, true);
    private final Caller alone = new Caller(failures, false);
    private volatile boolean usedLinks;

    /** The runtime's own channel is not {@code forProgram}, and gathers nothing: peers wait for each of its operations. */
    BatchingChannel(Routes routes, int route, Batches batches, int pes, boolean forProgram) {
        this.routes = routes;
        this.route = route;
        this.batches = batches;
        burst = batches.burst();
        Messenger messenger = batches.links().messenger(route).orElse(null);
        gathers = forProgram && messenger != null && batches.isGathering();
        gathersAtomics = gathers && routes.allowsCpuAtomics();
        linkCarriesAtomics = messenger != null && messenger.carriesAtomics();
        burstLength = messenger == null ? 0 : messenger.burst();
        lanes = new AtomicReferenceArray<>(pes);
        channel = routes.transport(route).openChannel();
    }

    @Override
    public void put(RemoteKey key, long offset, MemorySegment source) {
        write((PeerKey) key, offset, source, false);
    }

    @Override
    public void putNbi(RemoteKey key, long offset, MemorySegment source) {
        write((PeerKey) key, offset, source, true);
    }

    @Override
    public void putStrided(RemoteKey key, long offset, MemorySegment source, Blocks blocks) {
        PeerKey peer = (PeerKey) key;
        Lane lane = lane(peer);
        if (movesPacked(lane, peer, blocks)) {
            forEachPart(offset, source, blocks, (at, local, part) -> putPacked(lane, peer, at, local, part));
        } else if (isUnregistered(peer)) {
            PeerChannel.super.putStrided(key, offset, source, blocks);
        } else {
            lane.toChannel().putStrided(keyOf(peer), offset, source, blocks);
            lane.startedDirectly();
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
        PeerKey peer = (PeerKey) key;
        PeerKey flag = (PeerKey) signalKey;
        Lane lane = lane(peer);
        boolean small = isSmall(lane, source.byteSize());
        boolean rides = small && gathersAtomics && lane.hasRequestsUnderWay();
        if (!rides && !isUnregistered(peer) && !mustRequestAtomic(flag)) {
            lane.toChannel().putSignal(keyOf(peer), offset, source, keyOf(flag), signalOffset, signalOp, signalValue);
            lane.startedDirectly();
            return;
        }
        if (small || isUnregistered(peer)) {
            requests(lane, peer, alone).put(offset, source);
        } else {
            lane.toChannel().put(keyOf(peer), offset, source);
            lane.startedDirectly();
        }
        if (routes.allowsCpuAtomics() || isUnregistered(flag)) {
            requests(lane, flag, alone).atomic(signalOffset, signalOp, Long.BYTES, signalValue, 0, null);
            lane.sendRequests();
        } else {
            post(flag, signalOffset, signalOp, Long.BYTES, signalValue);
        }
    }

    @Override
    public void get(RemoteKey key, long offset, MemorySegment destination) {
        PeerKey peer = (PeerKey) key;
        Lane lane = lane(peer);
        if (isUnregistered(peer) || (lane.hasRequestsUnderWay() && destination.byteSize() <= SMALL_BYTES)) {
            awaitResult(lane, peer, destination, (requests, result) -> requests.get(offset, result));
        } else {
            lane.toChannel().get(keyOf(peer), offset, destination);
        }
    }

    @Override
    public void getNbi(RemoteKey key, long offset, MemorySegment destination) {
        PeerKey peer = (PeerKey) key;
        if (Confinement.isConfined(destination)) {
            // Another thread may be the one that meets the reply.
            get(key, offset, destination);
            return;
        }
        Lane lane = lane(peer);
        boolean small = isSmall(lane, destination.byteSize());
        Caller caller = choose(lane, small, isUnregistered(peer));
        if (caller != null) {
            requests(lane, peer, caller).get(offset, destination);
        } else {
            lane.toChannel().getNbi(keyOf(peer), offset, destination);
        }
        finish(lane, small, caller);
    }

    @Override
    public void getWordNbi(PeerKey peer, long offset, Object javaArray, int index) {
        Lane lane = lane(peer);
        if (isSmall(lane, Long.BYTES) && burst.continues()) {
            requests(lane, peer, inBurst).getWord(offset, javaArray, index);
        } else {
            PeerChannel.super.getWordNbi(peer, offset, javaArray, index);
        }
    }

    @Override
    public void getStrided(RemoteKey key, long offset, MemorySegment destination, Blocks blocks) {
        PeerKey peer = (PeerKey) key;
        Lane lane = lane(peer);
        if (movesPacked(lane, peer, blocks)) {
            forEachPart(offset, destination, blocks, (at, local, part) -> getPacked(lane, peer, at, local, part));
        } else if (isUnregistered(peer)) {
            PeerChannel.super.getStrided(key, offset, destination, blocks);
        } else {
            lane.toChannel().getStrided(keyOf(peer), offset, destination, blocks);
        }
    }

    @Override
    public long atomic(RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand) {
        PeerKey peer = (PeerKey) key;
        Lane lane = lane(peer);
        if (!mustRequestAtomic(peer) && !(gathersAtomics && lane.hasRequestsUnderWay())) {
            return lane.toChannel().atomic(keyOf(peer), offset, op, width, operand, comparand);
        }
        long[] old = new long[1];
        awaitResult(
                lane,
                peer,
                MemorySegment.NULL,
                (requests, _) -> requests.atomic(offset, op, width, operand, comparand, value -> old[0] = value));
        return old[0];
    }

    @Override
    public void post(RemoteKey key, long offset, AtomicOp op, int width, long operand) {
        PeerKey peer = (PeerKey) key;
        Lane lane = lane(peer);
        boolean small = gathersAtomics && lane.isFar();
        Caller caller = choose(lane, small, mustRequestAtomic(peer));
        if (caller != null) {
            requests(lane, peer, caller).atomic(offset, op, width, operand, 0, null);
        } else {
            lane.toChannel().post(keyOf(peer), offset, op, width, operand);
        }
        finish(lane, small, caller);
    }

    @Override
    public void atomicNbi(
            RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand, LongConsumer result) {
        PeerKey peer = (PeerKey) key;
        Lane lane = lane(peer);
        boolean small = gathersAtomics && lane.isFar();
        Caller caller = choose(lane, small, mustRequestAtomic(peer));
        if (caller != null) {
            requests(lane, peer, caller).atomic(offset, op, width, operand, comparand, result);
        } else {
            lane.toChannel().atomicNbi(keyOf(peer), offset, op, width, operand, comparand, result);
        }
        finish(lane, small, caller);
    }

    @Override
    public void addFloatingNbi(PeerKey peer, long offset, NumberType type, long bits, @Nullable LongConsumer result) {
        Lane lane = lane(peer);
        if (!requestsVectors(lane, peer)) {
            PeerChannel.super.addFloatingNbi(peer, offset, type, bits, result);
            return;
        }
        boolean small = isSmall(lane, type.width());
        Caller caller = Objects.requireNonNull(choose(lane, small, true));
        requests(lane, peer, caller).addFloating(offset, type, bits, result);
        finish(lane, small, caller);
    }

    @Override
    public void accumulate(
            RemoteKey key,
            long offset,
            NumberType type,
            AccumulateOp op,
            MemorySegment values,
            @Nullable MemorySegment old) {
        PeerKey peer = (PeerKey) key;
        Lane lane = lane(peer);
        if (!requestsVectors(lane, peer)) {
            lane.toChannel().accumulate(keyOf(peer), offset, type, op, values, old);
            lane.startedDirectly();
        } else if (old != null) {
            awaitResult(lane, peer, old, (requests, result) -> requests.accumulate(offset, type, op, values, result));
        } else {
            boolean small = isSmall(lane, values.byteSize());
            Caller caller = Objects.requireNonNull(choose(lane, small, true));
            requests(lane, peer, caller).accumulate(offset, type, op, values, null);
            finish(lane, small, caller);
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
        PeerKey peer = (PeerKey) key;
        Lane lane = lane(peer);
        if (requestsVectors(lane, peer)) {
            awaitResult(
                    lane,
                    peer,
                    old,
                    (requests, result) -> requests.compareSwap(offset, type, expected, values, result));
        } else {
            lane.toChannel().compareSwap(keyOf(peer), offset, type, expected, values, old);
        }
    }

    @Override
    public void fence() {
        channel.fence();
    }

    @Override
    public void quiet() {
        complete(usedLinks ? lanesInUse : List.of(), channel::quiet);
    }

    @Override
    public void quiet(int[] pes) {
        List<Lane> chosen =
                Arrays.stream(pes).mapToObj(lanes::get).filter(Objects::nonNull).toList();
        complete(chosen, () -> channel.quiet(pes));
    }

    @Override
    public void close() {
        channel.close();
    }

    /** Short blocks travel together: as one transfer if the peer's side has no gaps, and else in requests. */
    private boolean movesPacked(Lane lane, PeerKey peer, Blocks blocks) {
        return blocks.count() > 1
                && blocks.length() <= BatchFormat.LONGEST_PIECE
                && (blocks.remoteStride() == blocks.length() || isUnregistered(peer) || (gathers && lane.isFar()));
    }

    private static void forEachPart(long offset, MemorySegment local, Blocks blocks, PartAction action) {
        long each = PACKED_BYTES / blocks.length();
        for (long done = 0; done < blocks.count(); done += each) {
            long count = Math.min(each, blocks.count() - done);
            action.move(
                    offset + done * blocks.remoteStride(),
                    local.asSlice(done * blocks.localStride()),
                    new Blocks(blocks.remoteStride(), blocks.localStride(), blocks.length(), count));
        }
    }

    private void putPacked(Lane lane, PeerKey peer, long offset, MemorySegment source, Blocks blocks) {
        MemorySegment packed = StridedCopy.pack(source, blocks);
        if (blocks.remoteStride() == blocks.length()) {
            write(peer, offset, packed, false);
            return;
        }
        boolean small = isSmall(lane, packed.byteSize());
        Caller caller = Objects.requireNonNull(choose(lane, small, true));
        requests(lane, peer, caller).strided(true, offset, packed, blocks);
        finish(lane, small, caller);
    }

    private void getPacked(Lane lane, PeerKey peer, long offset, MemorySegment destination, Blocks blocks) {
        MemorySegment packed = StridedCopy.roomFor(blocks);
        if (blocks.remoteStride() == blocks.length()) {
            get(peer, offset, packed);
        } else {
            awaitResult(lane, peer, packed, (requests, result) -> requests.strided(false, offset, result, blocks));
        }
        StridedCopy.unpack(packed, destination, blocks);
    }

    private void write(PeerKey peer, long offset, MemorySegment source, boolean nonBlocking) {
        Lane lane = lane(peer);
        boolean small = isSmall(lane, source.byteSize());
        Caller caller = choose(lane, small, isUnregistered(peer));
        if (caller != null) {
            requests(lane, peer, caller).put(offset, source);
        } else if (nonBlocking) {
            lane.toChannel().putNbi(keyOf(peer), offset, source);
        } else {
            lane.toChannel().put(keyOf(peer), offset, source);
        }
        finish(lane, small, caller);
    }

    /**
     * Picks the path of an operation that need not finish now: null for the channel. A small one follows the requests
     * that are under way, which is cheaper than waiting for them. {@link #finish} comes after the operation.
     */
    private @Nullable Caller choose(Lane lane, boolean small, boolean mustRequest) {
        if (small && burst.includesNext(burstLength)) {
            return inBurst;
        }
        return mustRequest || (small && lane.hasRequestsUnderWay()) ? alone : null;
    }

    private void finish(Lane lane, boolean small, @Nullable Caller caller) {
        if (caller == null) {
            lane.startedDirectly();
        } else if (caller.staysBuffered()) {
            return;
        } else {
            lane.sendRequests();
        }
        if (small) {
            burst.loneOneEnded();
        }
    }

    /** Appends requests that fill {@code destination}, and waits for them. */
    private void awaitResult(
            Lane lane, PeerKey peer, MemorySegment destination, BiConsumer<LaneRequests, MemorySegment> append) {
        boolean confined = Confinement.isConfined(destination);
        // Another thread may meet the reply.
        MemorySegment result = confined ? Arena.ofAuto().allocate(destination.byteSize()) : destination;
        FirstFailure own = new FirstFailure();
        append.accept(requests(lane, peer, new Caller(own, false)), result);
        lane.completeRequests();
        own.throwIfAny();
        if (confined) {
            MemorySegment.copy(result, JAVA_BYTE, 0, destination, JAVA_BYTE, 0, result.byteSize());
        }
    }

    private void complete(Collection<Lane> chosen, Runnable quietChannel) {
        if (gathers) {
            burst.pause();
        }
        chosen.forEach(Lane::sendRequests);
        quietChannel.run();
        chosen.forEach(Lane::completeRequests);
        failures.throwIfAny();
    }

    private LaneRequests requests(Lane lane, PeerKey peer, Caller caller) {
        if (!usedLinks) {
            usedLinks = true;
        }
        return lane.toLink(peer.regionId(), caller);
    }

    private boolean isSmall(Lane lane, long bytes) {
        return gathers && lane.isFar() && bytes <= SMALL_BYTES;
    }

    private boolean requestsVectors(Lane lane, PeerKey peer) {
        return (gathersAtomics && lane.isFar()) || mustRequestAtomic(peer);
    }

    private boolean mustRequestAtomic(PeerKey peer) {
        return linkCarriesAtomics || isUnregistered(peer);
    }

    private boolean isUnregistered(PeerKey peer) {
        return keyOf(peer) instanceof Unregistered;
    }

    private RemoteKey keyOf(PeerKey peer) {
        return routes.forData(peer.pe()) == route ? peer.data() : peer.atomics();
    }

    private Lane lane(PeerKey peer) {
        Lane known = lanes.get(peer.pe());
        return known != null ? known : openLane(peer.pe());
    }

    /** Listed before any thread can use it, so that no quiet misses it. */
    private synchronized Lane openLane(int pe) {
        Lane lane = lanes.get(pe);
        if (lane == null) {
            lane = new Lane(pe, batches, channel);
            lanesInUse.add(lane);
            lanes.set(pe, lane);
        }
        return lane;
    }
}
