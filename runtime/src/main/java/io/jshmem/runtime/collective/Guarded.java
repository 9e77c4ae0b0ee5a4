package io.jshmem.runtime.collective;

import io.jshmem.os.MemoryFaults;
import io.jshmem.runtime.link.Buffer;
import io.jshmem.runtime.memory.Span;
import io.jshmem.runtime.team.TeamVoting;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The program's own native memory, which can fail in mid-stream: its arena may close, or its file be cut. The transfer then
 * goes on without it, so that no member waits for ever, and a last round tells all.
 */
final class Guarded extends Buffer {
    private final Buffer inner;
    private final @Nullable MemorySegment safe;
    private @Nullable Throwable failure;

    Guarded(Buffer inner, @Nullable MemorySegment safe) {
        this.inner = inner;
        this.safe = safe;
    }

    static Guarded of(Span window) {
        return new Guarded(
                new Buffer() {
                    @Override
                    public void read(long at, MemorySegment to, long toAt, long count) {
                        window.read(at, to.asSlice(toAt, count));
                    }

                    @Override
                    public void write(long at, MemorySegment from, long fromAt, long count) {
                        window.write(at, from, fromAt, count);
                    }
                },
                null);
    }

    public static Guarded of(MemorySegment segment) {
        return new Guarded(Buffer.of(segment), segment.isNative() ? null : segment);
    }

    /** Ends a collective. It takes a round only if an operand is guarded, which is the same on every member. */
    static void conclude(TeamVoting voting, Operand dest, Operand src) {
        if (dest.buffer() instanceof Guarded || src.buffer() instanceof Guarded) {
            voting.succeedOrFailTogether(failureOf(dest, src));
        }
    }

    static @Nullable Throwable failureOf(Operand dest, Operand src) {
        Throwable first = src.buffer() instanceof Guarded guarded ? guarded.failure : null;
        return first == null && dest.buffer() instanceof Guarded guarded ? guarded.failure : first;
    }

    @Override
    public void read(long at, MemorySegment to, long toAt, long count) {
        try {
            if (failure == null) {
                inner.read(at, to, toAt, count);
                MemoryFaults.raisePending();
            }
        } catch (IllegalStateException | InternalError e) {
            failure = e;
        }
    }

    @Override
    public void write(long at, MemorySegment from, long fromAt, long count) {
        try {
            if (failure == null) {
                inner.write(at, from, fromAt, count);
                MemoryFaults.raisePending();
            }
        } catch (IllegalStateException | InternalError e) {
            failure = e;
        }
    }

    @Override
    public @Nullable MemorySegment segment() {
        return safe;
    }
}
