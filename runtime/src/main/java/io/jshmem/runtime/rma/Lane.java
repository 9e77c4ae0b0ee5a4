package io.jshmem.runtime.rma;

import io.jshmem.spi.spml.Channel;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One context's way to one PE. It has two paths, the transport's channel and the link, and no order holds between them.
 * So an operation completes what the other path has outstanding before it starts.
 */
final class Lane {
    private static final AtomicLongFieldUpdater<Lane> TICKET = AtomicLongFieldUpdater.newUpdater(Lane.class, "ticket");
    private static final AtomicLongFieldUpdater<Lane> DIRECT = AtomicLongFieldUpdater.newUpdater(Lane.class, "direct");

    private final int pe;
    private final Batches batches;
    private final Channel channel;
    private final boolean far;
    private volatile @Nullable Batch batch;

    /** Kept so that a burst allocates nothing. */
    private volatile @Nullable LaneRequests lastRequests;

    /** That of our last request. */
    private volatile long ticket;

    // Counts rather than a flag, so that one thread's quiet cannot hide another's operation.
    private volatile long direct;
    private volatile long directCompleted;

    Lane(int pe, Batches batches, Channel channel) {
        this.pe = pe;
        this.batches = batches;
        this.channel = channel;
        far = batches.links().isFar(pe);
    }

    /** Whether a messenger reaches the PE. */
    boolean isFar() {
        return far;
    }

    boolean hasRequestsUnderWay() {
        Batch used = batch;
        return used != null && !used.isAnswered(ticket);
    }

    /** Makes way for requests, and returns what appends them. */
    @SuppressWarnings("ReferenceEquality")
    LaneRequests toLink(long regionId, Caller caller) {
        long upTo = direct;
        if (upTo != directCompleted) {
            channel.quiet(new int[] {pe});
            directCompleted = upTo;
        }
        LaneRequests last = lastRequests;
        if (last == null || last.regionId() != regionId || last.caller() != caller) {
            Batch used = last == null ? batches.to(pe) : last.batch();
            batch = used;
            last = new LaneRequests(this, used, regionId, caller);
            lastRequests = last;
        }
        return last;
    }

    /** Notes a request's ticket. A new one means that an earlier batch has left. */
    void requested(Batch used, long latest) {
        if (latest > ticket) {
            TICKET.accumulateAndGet(this, latest, Math::max);
            if (used.unanswered() > 0) {
                batches.keepPace(used);
            }
        }
    }

    /** Makes way for an operation on the transport's channel. */
    Channel toChannel() {
        completeRequests();
        return channel;
    }

    /** Notes an operation on the channel that may still be under way. */
    void startedDirectly() {
        DIRECT.incrementAndGet(this);
    }

    void sendRequests() {
        Batch used = batch;
        if (used != null) {
            used.sendUpTo(ticket);
        }
    }

    void completeRequests() {
        Batch used = batch;
        if (used != null) {
            batches.complete(used, ticket);
        }
    }
}
