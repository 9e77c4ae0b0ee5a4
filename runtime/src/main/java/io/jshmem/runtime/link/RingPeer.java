package io.jshmem.runtime.link;

import io.jshmem.memheap.PeerKey;
import io.jshmem.runtime.progress.Bell;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.CpuAtomics;
import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;

/** A peer's {@link RingLayout area}, as we reach it: by loads and stores, or else by its transport's gets and atomics. */
final class RingPeer {
    private record Mapping(MemorySegment area, LongBuffer words, Bell bell) {}

    private final PeerKey key;
    private final long start;
    private final Channel channel;
    private final @Nullable Mapping mapping;

    /** {@code start} is the area's place in the first segment, and {@code area} the area itself if it is mapped. */
    RingPeer(RingLayout layout, PeerKey key, long start, @Nullable MemorySegment area, Channel channel) {
        this.key = key;
        this.start = start;
        this.channel = channel;
        mapping = area == null
                ? null
                : new Mapping(area, Words.of(area.asSlice(0, layout.ring(0))), new Bell(area, RingLayout.BELL));
    }

    @Nullable
    MemorySegment area() {
        return mapping == null ? null : mapping.area;
    }

    void get(long at, MemorySegment destination) {
        channel.get(key, start + at, destination);
    }

    /** Raises a word that we alone write, from {@code from} to {@code to}. A transport applies our additions in order. */
    void raise(int word, long from, long to) {
        if (mapping != null) {
            Words.setRelease(mapping.words, word, to);
        } else {
            channel.post(key, start + (long) word * Long.BYTES, AtomicOp.ADD, Long.BYTES, to - from);
            channel.fence();
        }
    }

    /** Has the peer look through its table. The two kinds of atomics may not exclude each other, so each has a word. */
    void tellNews() {
        if (mapping != null) {
            CpuAtomics.apply(mapping.area, RingLayout.NEWS_BY_CPU * Long.BYTES, AtomicOp.ADD, Long.BYTES, 1, 0);
        } else {
            raise(RingLayout.NEWS_BY_TRANSPORT, 0, 1);
        }
    }

    /** Wakes the peer's progress thread, which in turn wakes its sleepers. A peer that computes is left alone unless {@code urgent}. */
    void wake(boolean urgent) {
        if (mapping != null && (urgent || mapping.words.get(RingLayout.ASLEEP) != 0)) {
            mapping.bell.ring();
        }
    }
}
