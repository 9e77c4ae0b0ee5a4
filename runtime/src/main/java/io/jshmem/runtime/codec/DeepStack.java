package io.jshmem.runtime.codec;

import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * A stack for deep values. Layouts recurse, and the size of their frames is up to the JIT, so no thread's own stack is
 * sure to hold {@link Format#MAX_DEPTH} levels. A format first tries on the caller's, with few levels to spare. If those
 * run out, it starts again here.
 */
final class DeepStack {
    /** The depth at which a try on the caller's stack starts counting. */
    static final int CALLERS_DEPTH = Format.MAX_DEPTH - 100;

    /** Only the pages that are used are backed. */
    private static final long STACK_BYTES = 64 << 20;

    /** The depth has reached {@link Format#MAX_DEPTH}. */
    static final class TooDeep extends IllegalArgumentException {
        private static final long serialVersionUID = 1;

        @Override
        public String getMessage() {
            return String.format(
                    Locale.ROOT,
                    "it contains itself, or its records nest more than %,d deep. Keep a long chain in a List.",
                    Format.MAX_DEPTH);
        }
    }

    private DeepStack() {}

    /** Waits for the work, also through an interrupt, and throws what it throws. */
    static <T> T call(Supplier<T> work) {
        Thread.Builder threads = Thread.ofPlatform().name("jshmem-deep-value").stackSize(STACK_BYTES);
        try {
            return CompletableFuture.supplyAsync(work, threads::start).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
