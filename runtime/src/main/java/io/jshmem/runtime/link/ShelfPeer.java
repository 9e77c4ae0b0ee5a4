package io.jshmem.runtime.link;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.memheap.PeerKey;
import io.jshmem.runtime.progress.Bell;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A peer's shelf area, as we reach it: by loads and stores, or else through its transport.
 *
 * @param start of the area, in the first segment
 * @param mapped the area, or null
 * @param bell its clerk's, if mapped
 */
record ShelfPeer(
        PeerKey key,
        long start,
        @Nullable MemorySegment mapped,
        @Nullable Bell bell,
        Shelves.FarAccess transport) {
    static final VarHandle WORD = JAVA_LONG.varHandle();

    /** Raises a word that we alone write, from {@code from} to {@code to}. Additions may arrive in any order. */
    void raise(long word, long from, long to) {
        if (mapped != null) {
            WORD.setRelease(mapped, word, to);
        } else {
            transport.add(key, start + word, to - from);
        }
    }

    /** Has the peer look through its table. The two kinds of atomics may not exclude each other, so each has a word. */
    void tellNews() {
        if (mapped != null) {
            WORD.getAndAdd(mapped, ShelfLayout.NEWS_BY_CPU, 1L);
        } else {
            transport.add(key, start + ShelfLayout.NEWS_BY_TRANSPORT, 1);
        }
    }

    void ring() {
        if (bell != null) {
            bell.ring();
        }
    }
}
