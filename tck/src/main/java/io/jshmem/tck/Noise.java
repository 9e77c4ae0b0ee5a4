package io.jshmem.tck;

import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;

/** Seeded bytes. No two draws in a row are alike, so data that never arrived does not look right. */
final class Noise {
    private static final int SPREAD = 1 << 16;
    private static final MemorySegment POOL = pool();

    private final SplittableRandom random;

    Noise(long seed) {
        random = new SplittableRandom(seed);
    }

    private static MemorySegment pool() {
        long[] words = new long[(2 << 20) / Long.BYTES];
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < words.length; i++) {
            words[i] = random.nextLong();
        }
        return MemorySegment.ofArray(words).asReadOnly();
    }

    MemorySegment next(long byteSize) {
        return POOL.asSlice(random.nextInt(SPREAD), byteSize);
    }

    long nextLong() {
        return random.nextLong();
    }
}
