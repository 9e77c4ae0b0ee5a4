package io.jshmem.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Random numbers from the kernel, without the start-up time of {@code SecureRandom}. */
public final class Nonce {
    private static final LibcFunction GETRANDOM = LibcFunction.returningLong("getrandom");

    private Nonce() {}

    /** A number that no other process can guess. */
    public static long next() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment word = arena.allocate(ValueLayout.JAVA_LONG);
            long result = GETRANDOM.call(word.address(), Long.BYTES, 0);
            if (result < 0) {
                throw new IllegalStateException("getrandom failed: " + Errno.describe(result));
            }
            return word.get(ValueLayout.JAVA_LONG, 0);
        }
    }
}
