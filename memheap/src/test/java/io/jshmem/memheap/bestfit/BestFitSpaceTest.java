package io.jshmem.memheap.bestfit;

import static io.jshmem.spi.memheap.OffsetSpace.NO_ROOM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BestFitSpaceTest {
    /** Looks at every gap. A last, empty block marks the end. */
    private static long modelFit(SortedMap<Long, Long> blocks, long size, long alignment) {
        long best = NO_ROOM;
        long leastRoom = Long.MAX_VALUE;
        long gapStart = 0;
        for (var block : blocks.entrySet()) {
            long offset = Math.ceilDiv(gapStart, alignment) * alignment;
            long room = block.getKey() - offset;
            if (room >= size && room < leastRoom) {
                best = offset;
                leastRoom = room;
            }
            gapStart = block.getKey() + block.getValue();
        }
        return best;
    }

    @ParameterizedTest
    @ValueSource(longs = {4096, 65_536, 1 << 20, 5L << 30, 1L << 46})
    void agreesWithASearchOfEveryGap(long capacity) {
        Random random = new Random(capacity);
        BestFitSpace space = new BestFitSpace(capacity);
        TreeMap<Long, Long> model = new TreeMap<>();
        model.put(capacity, 0L);
        List<Long> live = new ArrayList<>();
        int refused = 0;
        for (int step = 0; step < 5000; step++) {
            if (!live.isEmpty() && random.nextInt(100) < 45) {
                long offset = live.remove(random.nextInt(live.size()));
                space.free(offset);
                model.remove(offset);
                continue;
            }
            long size = 1 + random.nextLong(capacity >> random.nextInt(1, 12));
            // New alignments keep appearing, so that trees are built over a fragmented space too.
            long alignment = 1L << random.nextInt(1 + step / 230);
            long expected = modelFit(model, size, alignment);
            assertEquals(expected, space.allocate(size, alignment), "step " + step);
            if (expected == NO_ROOM) {
                refused++;
            } else {
                model.put(expected, size);
                live.add(expected);
            }
        }
        assertThat(refused).isBetween(1, 2000);
        live.forEach(space::free);
        assertThat(space.allocate(capacity, 2 << 20)).isZero();
    }

    /** A walk over the misaligned gaps would take 10^10 steps, far past the deadline. */
    @Test
    @Timeout(30)
    void misalignedGapsAreNotSearched() {
        int blocks = 100_000;
        BestFitSpace space = new BestFitSpace(1L << 40);
        for (int i = 0; i < 2 * blocks; i++) {
            assertEquals(64L * i, space.allocate(64, 64));
        }
        for (int i = 1; i < 2 * blocks; i += 2) {
            space.free(64L * i);
        }
        for (int i = 0; i < blocks; i++) {
            assertEquals(128L * (blocks + i), space.allocate(64, 128));
        }
        assertThat(space.allocate(64, 64)).isEqualTo(64);
    }

    @Test
    void badCallsChangeNothing() {
        BestFitSpace space = new BestFitSpace(4096);
        long offset = space.allocate(100, 64);
        assertThatIllegalArgumentException().isThrownBy(() -> space.free(offset + 1));
        assertThatIllegalArgumentException().isThrownBy(() -> space.allocate(0, 64));
        assertThatIllegalArgumentException().isThrownBy(() -> space.allocate(8, 48));
        assertThatIllegalArgumentException().isThrownBy(() -> space.allocate(8, Long.MIN_VALUE));
        assertThat(space.allocate(Long.MAX_VALUE, 1L << 62)).isEqualTo(NO_ROOM);
        space.free(offset);
        assertThatIllegalArgumentException().isThrownBy(() -> space.free(offset));
        assertThat(space.allocate(4096, 4096)).isZero();
    }
}
