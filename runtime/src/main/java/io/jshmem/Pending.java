package io.jshmem;

import io.jshmem.runtime.rma.Stream;
import java.util.function.LongFunction;

/**
 * The result of a non-blocking atomic. It is there when its context's {@code quiet} returns.
 *
 * @param <T> the element's boxed type
 */
public final class Pending<T> {
    private final Stream stream;
    private final LongFunction<T> decode;
    private long bits;
    private volatile boolean done;

    Pending(Stream stream, LongFunction<T> decode) {
        this.stream = stream;
        this.decode = decode;
    }

    /** The element's old value. Called early, this waits as {@code quiet} does. */
    public T get() {
        if (!done) {
            stream.quietIfOpen();
        }
        if (!done) {
            stream.owner().health().check();
            throw new IllegalStateException("The atomic failed, and an earlier quiet reported why");
        }
        return decode.apply(bits);
    }

    /** Whether {@link #get()} would return at once. */
    public boolean isDone() {
        return done;
    }

    void complete(long oldBits) {
        bits = oldBits;
        done = true;
    }
}
