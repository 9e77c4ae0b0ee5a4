package io.jshmem.mtl.psm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.jshmem.spml.common.LocalMemory;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An operation's entry in its connection's queue: it gathers the replies to its messages, and keeps its status. */
final class Completion implements ReplyListener {
    private final LocalPe origin;
    private final int pe;
    private final Operation operation;
    private final @Nullable Consumer<Supplier<RuntimeException>> onFailure;
    private final @Nullable Runnable onSuccess;
    private MemorySegment sink = MemorySegment.NULL;
    private long filled;
    private long repliesLeft;
    private @Nullable Supplier<RuntimeException> failure;

    /** Without {@code onFailure} the caller waits for the operation, and then calls {@link #throwIfFailed}. */
    Completion(
            LocalPe origin,
            int pe,
            Operation operation,
            @Nullable Consumer<Supplier<RuntimeException>> onFailure,
            @Nullable Runnable onSuccess) {
        this.origin = origin;
        this.pe = pe;
        this.operation = operation;
        this.onFailure = onFailure;
        this.onSuccess = onSuccess;
    }

    void expect(long replies) {
        repliesLeft = replies;
    }

    /** Says where fetched data goes from now on. Any thread must be able to write there. */
    void fill(MemorySegment newSink) {
        sink = newSink;
        filled = 0;
    }

    @Override
    public LocalPe origin() {
        return origin;
    }

    @Override
    public void replied(Status status, MemorySegment payload) {
        if (failure != null) {
            return;
        }
        if (status != Status.OK) {
            fail(status.failure(pe, payload));
            return;
        }
        try {
            if (payload.byteSize() == Long.BYTES) {
                sink.set(JAVA_LONG_UNALIGNED, filled, Psm2.word(payload.address(), 0));
            } else {
                MemorySegment.copy(payload, JAVA_BYTE, 0, sink, JAVA_BYTE, filled, payload.byteSize());
            }
            filled += payload.byteSize();
            if (--repliesLeft == 0) {
                succeed();
            }
        } catch (RuntimeException e) {
            // The program has closed the destination's arena.
            fail(() -> LocalMemory.cannotStore(e));
        }
    }

    void throwIfFailed() {
        if (failure != null) {
            throw failure.get();
        }
    }

    private void succeed() {
        if (onSuccess != null) {
            onSuccess.run();
        }
        Counters counters = origin.counters();
        counters.add(Counters.Name.COMPLETIONS, 1);
        counters.add(operation.fetches() ? Counters.Name.READS : Counters.Name.WRITES, 1);
    }

    private void fail(Supplier<RuntimeException> cause) {
        failure = cause;
        if (onFailure != null) {
            onFailure.accept(cause);
        }
    }
}
