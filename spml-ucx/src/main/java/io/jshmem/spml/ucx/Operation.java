package io.jshmem.spml.ucx;

import io.jshmem.spi.spml.AtomicOp;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One call into UCX, and what it holds until it completes. Once it has started, the worker's lock guards it. */
final class Operation {
    /** Where a fetching atomic's old value arrives in its buffer, which starts with the operand. */
    static final long REPLY_OFFSET = Long.BYTES;

    enum Kind {
        PUT,
        GET,
        POST,
        FETCH,
        FLUSH;

        /** Whether it may complete here before it has taken effect at the target. */
        boolean needsFlush() {
            return this == PUT || this == POST;
        }
    }

    /** Registered memory that stays valid until it is given back. */
    interface Loan {
        /** Its {@code ucp_mem_h}. */
        long handle();

        void giveBack();
    }

    final Kind kind;

    /** The local side: an address in {@link #borrowed} if there is such, else in {@link #buffer}. */
    long address;

    long length;
    AtomicOp op = AtomicOp.READ;
    Staging.@Nullable Buffer buffer;

    @Nullable
    Loan borrowed;

    /** Reads the buffer after a get or fetch has succeeded, under the worker's lock. It must not throw. */
    @Nullable
    Consumer<MemorySegment> reader;

    long ticket;

    /** UCX's request, or 0 if the call completed at once. */
    long request;

    Operation(Kind kind) {
        this.kind = kind;
    }

    Operation(Kind kind, Staging.Buffer buffer, long length) {
        this.kind = kind;
        this.buffer = buffer;
        this.address = buffer.memory().address();
        this.length = length;
    }

    long memoryHandle() {
        return borrowed != null ? borrowed.handle() : buffer != null ? buffer.handle() : 0;
    }

    void deliver() {
        if (reader != null && buffer != null) {
            reader.accept(buffer.memory());
        }
    }

    void release() {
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
