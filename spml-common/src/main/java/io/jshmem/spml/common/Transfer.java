package io.jshmem.spml.common;

import io.jshmem.spi.spml.AtomicOp;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One operation for a {@link PeerWire}, and what it holds until it ends. Once started, the engine's lock guards it. */
public final class Transfer {

    /** Bounds how long one call into the library can keep the lock. Some devices take no more than 8 MiB. */
    public static final long MOST_BYTES = 4 << 20;

    /** What it does. */
    public enum Kind {
        PUT,
        GET,
        /** An atomic without a result. */
        POST,
        /** An atomic with one. The buffer holds the operand, and then any comparand. */
        FETCH,
        /** Ends when the target has taken in all earlier writes. */
        FLUSH,
        /** A message, of which the sender hears no more. */
        PARCEL;

        /** Whether it may end here before it has taken effect at the target. */
        public boolean needsFlush() {
            return this == PUT || this == POST;
        }
    }

    public final Kind kind;

    /** The local side. Unless it is longer than {@link Staging#MEDIUM_BYTES}, it has {@link Staging#HEADROOM}. */
    public long address;

    /** Of the data, or of an atomic's word. */
    public long length;

    public AtomicOp op = AtomicOp.READ;

    /** The remote side, in the target's address space. */
    public long remoteAddress;

    /** The same, from the start of the memory that {@link #remoteKey} opens. */
    public long remoteOffset;

    public long remoteKey;

    /** The remote side again, for a {@link RequestMessage}. */
    long region;

    long regionOffset;

    /** For the driver to keep track of it. */
    public long progress;

    Staging.@Nullable Buffer buffer;

    /** If set, {@link #address} lies in it, and not in the buffer. */
    LocalRegions.@Nullable Part borrowed;

    /** Reads the buffer after a get or fetch has succeeded, under the engine's lock. It must not throw. */
    @Nullable
    Consumer<MemorySegment> reader;

    /** A ticket that it must not overtake. */
    long after;

    long ticket;

    Transfer(Kind kind, Staging.Buffer buffer, long length) {
        this.kind = kind;
        hold(buffer, length);
    }

    void hold(Staging.Buffer newBuffer, long newLength) {
        buffer = newBuffer;
        address = newBuffer.memory().address();
        length = newLength;
    }

    void aimLike(Transfer other) {
        remoteAddress = other.remoteAddress;
        remoteOffset = other.remoteOffset;
        remoteKey = other.remoteKey;
        region = other.region;
        regionOffset = other.regionOffset;
    }

    /** Where fetched data arrive, from {@link #address}. UCX puts a compare-and-swap's old value in place of the new. */
    public long replyOffset() {
        return kind == Kind.FETCH && op != AtomicOp.COMPARE_SWAP ? Long.BYTES : 0;
    }

    /** The {@link Pinned#handle()} of the local side. */
    public long handle() {
        return borrowed != null ? borrowed.handle() : buffer != null ? buffer.handle() : 0;
    }

    void deliver() {
        if (reader != null && buffer != null) {
            reader.accept(buffer.memory());
        }
    }

    /** Gives its memory back. A driver does so only for one from {@link Engine#newMessage}. */
    public void release() {
        if (buffer != null) {
            buffer.giveBack();
            buffer = null;
        }
        if (borrowed != null) {
            borrowed.giveBack();
            borrowed = null;
        }
    }
}
