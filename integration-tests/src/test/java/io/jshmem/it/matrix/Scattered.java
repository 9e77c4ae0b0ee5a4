package io.jshmem.it.matrix;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.jshmem.Access;
import io.jshmem.Shmem;
import io.jshmem.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/** Memory for a window, in parts that lie in descending order with gaps, so that a copy past a border shows. */
final class Scattered {
    private static final int GAP = 64;
    private static final byte FILLER = 0x55;

    private final Element element;
    private final MemorySegment[] parts;
    private final MemorySegment[] gaps;

    /** The parts' lengths count elements, and together they hold {@code values}. */
    Scattered(Element element, long[] values, int... lengths) {
        this.element = element;
        parts = new MemorySegment[lengths.length];
        gaps = new MemorySegment[lengths.length];
        MemorySegment block = Arena.ofAuto()
                .allocate((long) values.length * element.width + (long) GAP * lengths.length, GAP)
                .fill(FILLER);
        Object javaArray = element.javaArray(values);
        long end = block.byteSize();
        for (int i = 0, done = 0; i < lengths.length; done += lengths[i++]) {
            long bytes = (long) lengths[i] * element.width;
            end -= bytes + GAP;
            parts[i] = block.asSlice(end, bytes);
            gaps[i] = block.asSlice(end + bytes, GAP);
            MemorySegment.copy(javaArray, done, parts[i], element.layout, 0, lengths[i]);
        }
    }

    Window expose(Shmem shmem, Access access) {
        return shmem.expose(access, parts);
    }

    /** Reads the memory itself, not the window. */
    void assertHolds(long[] expected) {
        long[] actual = Arrays.stream(parts)
                .flatMapToLong(part -> Arrays.stream(element.read(part)))
                .toArray();
        assertArrayEquals(expected, actual, element.name());
        byte[] filler = new byte[GAP];
        Arrays.fill(filler, FILLER);
        for (MemorySegment gap : gaps) {
            assertArrayEquals(filler, gap.toArray(ValueLayout.JAVA_BYTE), "the memory beside a part");
        }
    }
}
