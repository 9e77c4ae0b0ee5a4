package io.jshmem.mtl.psm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.spi.Waiter;
import io.jshmem.spml.common.LocalMemory;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Cuts a PE's operations into messages and sends them. Any thread may call it, without the shared endpoint's lock. */
final class Initiator {
    /** How many replies are gathered before a confined destination's own thread copies them out. */
    private static final int RELAYED_REPLIES = 16;

    private final SharedEndpoint shared;
    private final LocalPe localPe;
    private final Waiter waiter;
    private final int payloadBytes;
    private final long longMin;

    Initiator(SharedEndpoint shared, LocalPe localPe, Waiter waiter, long longMin) {
        this.shared = shared;
        this.localPe = localPe;
        this.waiter = waiter;
        this.longMin = longMin;
        payloadBytes = shared.endpoint().payloadBytes();
    }

    LocalPe localPe() {
        return localPe;
    }

    boolean fitsOneMessage(long byteSize) {
        return byteSize <= payloadBytes;
    }

    boolean isLong(Peer peer, long byteSize) {
        return byteSize >= longMin && !peer.isSelf();
    }

    /** Sends a write that has no completion entry: the mark counts it. */
    void inject(PeerMark mark, Operation operation, MemorySegment source) {
        send(
                mark.peer(),
                new Chunk(Kind.SHORT, mark.peer().localPe(), operation, 0, (int) source.byteSize(), true, 0),
                source,
                null,
                mark,
                mark);
    }

    /**
     * Sends an operation in chunks. With a mark it returns as soon as the inputs are read, and {@code results} must
     * be {@linkplain LocalMemory#isShared shared}; without, it waits.
     */
    void sendChunks(
            Peer peer,
            Operation operation,
            @Nullable MemorySegment values,
            @Nullable MemorySegment expected,
            @Nullable MemorySegment results,
            Completion completion,
            @Nullable PeerMark mark) {
        long total = operation.byteSize();
        int chunk = expected == null ? payloadBytes : payloadBytes / 2;
        completion.expect(total <= chunk ? 1 : Math.ceilDiv(total, chunk));
        MemorySegment relay = null;
        if (results != null) {
            relay = LocalMemory.isShared(results)
                    ? null
                    : MemorySegment.ofArray(new byte[(int) Math.min(total, (long) RELAYED_REPLIES * chunk)]);
            completion.fill(relay != null ? relay : results);
        }
        long done = 0;
        long relayed = 0;
        long ticket;
        do {
            int length = (int) Math.min(chunk, total - done);
            Chunk request = new Chunk(Kind.SHORT, peer.localPe(), operation, done, length, done + length == total, 0);
            ticket = send(peer, request, values, expected, completion, mark);
            done += length;
            if (results != null && relay != null && (request.last() || done - relayed == relay.byteSize())) {
                await(peer, ticket);
                completion.throwIfFailed();
                MemorySegment.copy(relay, JAVA_BYTE, 0, results, JAVA_BYTE, relayed, done - relayed);
                completion.fill(relay);
                relayed = done;
            }
        } while (done < total);
        if (mark == null) {
            await(peer, ticket);
            completion.throwIfFailed();
        }
    }

    private long send(
            Peer peer,
            Chunk request,
            @Nullable MemorySegment values,
            @Nullable MemorySegment expected,
            ReplyListener listener,
            @Nullable PeerMark mark) {
        if (!tryEnter(peer.connection())) {
            waiter.until(() -> tryEnter(peer.connection()), peer.awaited());
        }
        try {
            Frame frame = shared.outgoing();
            request.writeTo(frame);
            if (values != null) {
                frame.append(values, request.done(), request.length());
            }
            if (expected != null) {
                frame.append(expected, request.done(), request.length());
            }
            long ticket = shared.send(peer, request, listener);
            if (mark != null) {
                mark.extendTo(ticket);
            }
            return ticket;
        } finally {
            shared.unlock();
        }
    }

    /** Takes the shared endpoint's lock, if the connection has room. */
    private boolean tryEnter(PsmConnection connection) {
        if (!shared.tryLock()) {
            return false;
        }
        if (!connection.hasRoom()) {
            shared.unlock();
            return false;
        }
        return true;
    }

    void await(Peer peer, long ticket) {
        PsmConnection connection = peer.connection();
        // The answer mostly comes sooner than the wait loop would start.
        if (!connection.hasAnswered(ticket) && !(shared.progress(true) && connection.hasAnswered(ticket))) {
            waiter.until(() -> connection.hasAnswered(ticket), peer.awaited());
        }
    }

    /** Moves a long operation's data, and waits until it has arrived: later messages would overtake the matched queue. */
    void transfer(Peer peer, Operation operation, MemorySegment local) {
        AtomicReference<@Nullable Supplier<RuntimeException>> failure = new AtomicReference<>();
        LongTransfer transfer = new LongTransfer(shared, localPe, peer, operation, local, failure::set);
        waiter.until(() -> tryAdvance(transfer), peer.awaited());
        Supplier<RuntimeException> cause = failure.get();
        if (cause != null) {
            throw cause.get();
        }
    }

    /** Starts a long operation on {@linkplain LocalMemory#isShared shared} memory, which progress carries on. */
    LongTransfer startTransfer(
            Peer peer, Operation operation, MemorySegment local, Consumer<Supplier<RuntimeException>> onFailure) {
        LongTransfer transfer = new LongTransfer(shared, localPe, peer, operation, local, onFailure);
        var _ = tryAdvance(transfer);
        shared.retryUntilDone(transfer::advance);
        return transfer;
    }

    void await(LongTransfer transfer) {
        waiter.until(transfer::isFinished, transfer.peer().awaited());
    }

    private boolean tryAdvance(LongTransfer transfer) {
        if (!shared.tryLock()) {
            return false;
        }
        try {
            return transfer.advance();
        } finally {
            shared.unlock();
        }
    }
}
