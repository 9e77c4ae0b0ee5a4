package io.jshmem.runtime.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.runtime.profile.Profile;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Streams of bytes between this PE and others, for one thread at a time. What is written to a PE is packed into parcels,
 * and read there in the same order.
 */
public final class Conversation {
    /** Waits until a condition holds, in the name of whatever is conversing. */
    @FunctionalInterface
    public interface Awaiter {
        void await(BooleanSupplier isOver, boolean crossesNetwork);
    }

    private static final int FIRST_BUFFER_BYTES = 256;

    private final long id;
    private final FrameQueues queues;
    private final Links links;
    private final Awaiter awaiter;
    private final @Nullable Profile profile;
    private final Map<Integer, Source> sources = new HashMap<>();
    private byte[] outgoing = new byte[FIRST_BUFFER_BYTES];
    private int fill = FrameQueues.BYTES;

    /** {@code id} is the same on all who take part, and names no other conversation of theirs. */
    public Conversation(long id, FrameQueues queues, Awaiter awaiter, @Nullable Profile profile) {
        this.id = id;
        this.queues = queues;
        this.links = queues.links();
        this.awaiter = awaiter;
        this.profile = profile;
    }

    /** Writes to one PE until {@link #flush}. It waits while the link has no room, which needs no help from the peer's program. */
    public void write(int pe, MemorySegment bytes) {
        int full = FrameQueues.BYTES + links.loadFor(1) + Links.HEADER_ROOM / 2;
        for (long done = 0; done < bytes.byteSize(); ) {
            if (fill == full) {
                flush(pe);
            }
            int piece = (int) Math.min(bytes.byteSize() - done, full - fill);
            if (fill + piece > outgoing.length) {
                outgoing = Arrays.copyOf(outgoing, Math.min(full, 2 * (fill + piece)));
            }
            MemorySegment.copy(bytes, JAVA_BYTE, done, outgoing, fill, piece);
            fill += piece;
            done += piece;
        }
    }

    public void writeInt(int pe, int value) {
        write(pe, MemorySegment.ofArray(new int[] {value}));
    }

    public void flush(int pe) {
        if (fill == FrameQueues.BYTES) {
            return;
        }
        links.open();
        if (links.isBacklogged(pe)) {
            awaiter.await(() -> !links.isBacklogged(pe), links.isFar(pe));
        }
        if (profile != null) {
            profile.moved(pe, fill - FrameQueues.BYTES, 1);
        }
        ParcelBytes.putLong(outgoing, Parcel.BODY, id);
        int length = fill;
        fill = FrameQueues.BYTES;
        links.send(pe, Parcel.FRAMES, outgoing, length);
    }

    /** What {@code pe} writes to us. */
    public Source from(int pe) {
        return sources.computeIfAbsent(pe, Source::new);
    }

    /** Ends a conversation in which all that was written has been read. */
    public void close() {
        sources.keySet().forEach(pe -> queues.forget(id, pe));
    }

    /** One PE's stream to us. */
    public final class Source {
        private final Queue<Parcel> queue;
        private final boolean far;
        private @Nullable Parcel current;
        private int at;

        private Source(int pe) {
            queue = queues.from(id, pe);
            far = links.isFar(pe);
        }

        public boolean hasBytes() {
            return current != null || !queue.isEmpty();
        }

        /** Waits until it has filled {@code destination}. */
        public void read(MemorySegment destination) {
            for (long done = 0; done < destination.byteSize(); ) {
                Parcel parcel = current != null ? current : next();
                int piece = (int) Math.min(destination.byteSize() - done, parcel.length() - at);
                MemorySegment.copy(parcel.bytes(), at, destination, JAVA_BYTE, done, piece);
                done += piece;
                at += piece;
                current = at < parcel.length() ? parcel : null;
                if (current == null) {
                    links.recycle(parcel);
                }
            }
        }

        public int readInt() {
            int[] value = new int[1];
            read(MemorySegment.ofArray(value));
            return value[0];
        }

        private Parcel next() {
            if (queue.isEmpty()) {
                links.open();
                awaiter.await(this::hasBytes, far);
            }
            at = FrameQueues.BYTES;
            return queue.remove();
        }
    }
}
