package io.jshmem.tck;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** The kinds of region. A window has guard bytes around its parts, so that a stray write is seen and does no harm. */
enum RegionShape {
    HEAP("a heap segment"),
    WINDOW("a window"),
    PARTS("a window of several parts"),
    RAGGED("a window of parts with odd addresses and lengths"),
    READ_ONLY("a read-only window"),
    READ_ONLY_PARTS("a read-only window of read-only parts"),
    EMPTY("an empty window");

    /** The size of every region that is not empty. */
    static final long SIZE = (1 << 20) + 8192;

    static final long GUARD = 4096;
    static final List<RegionShape> WRITABLE = List.of(WINDOW, PARTS, RAGGED, HEAP);
    static final List<RegionShape> UNWRITABLE = List.of(READ_ONLY, READ_ONLY_PARTS);
    static final List<RegionShape> READABLE = List.of(WINDOW, PARTS, RAGGED, HEAP, READ_ONLY, READ_ONLY_PARTS);
    /** Those whose words are aligned, as atomics need. */
    static final List<RegionShape> ALIGNED = List.of(WINDOW, PARTS, HEAP);

    private final String text;

    RegionShape(String text) {
        this.text = text;
    }

    boolean writable() {
        return !UNWRITABLE.contains(this);
    }

    /** The bytes that hold the region and its guards. */
    long footprint() {
        return this == HEAP ? SIZE : SIZE + 4 * GUARD;
    }

    List<MemorySegment> cut(MemorySegment whole) {
        return switch (this) {
            case HEAP -> List.of(whole);
            case WINDOW, READ_ONLY -> List.of(whole.asSlice(GUARD, SIZE));
            case PARTS -> scatter(whole, GUARD, 64, 4096);
            case RAGGED -> scatter(whole, GUARD - 3, 5, 4099);
            case READ_ONLY_PARTS -> scatter(whole.asReadOnly(), GUARD, 64, 4096);
            case EMPTY -> List.of();
        };
    }

    /** The parts lie in memory in the opposite order to the one in which they are read. */
    private static List<MemorySegment> scatter(MemorySegment whole, long gap, long first, long second) {
        long third = SIZE - first - second;
        return List.of(
                whole.asSlice(3 * gap + third + second, first),
                whole.asSlice(0, 0),
                whole.asSlice(2 * gap + third, second),
                whole.asSlice(gap, third));
    }

    @Override
    public String toString() {
        return text;
    }
}
