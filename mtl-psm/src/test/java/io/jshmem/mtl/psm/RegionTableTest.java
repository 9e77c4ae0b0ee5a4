package io.jshmem.mtl.psm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.ComponentException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RegionTableTest {
    private final RegionTable table = new RegionTable();
    private final MemorySegment memory = Arena.ofAuto().allocate(256, 8);

    private OpenRegion add(long key, Rights rights, MemorySegment... ranges) {
        return table.add(0, OptionalLong.of(key), List.of(ranges), rights, true);
    }

    @Test
    void aRequestedKeyIsRefusedUntilItsRegionIsRemoved() {
        OpenRegion first = add(5, Rights.READ, memory);
        assertThatThrownBy(() -> add(5, Rights.READ_WRITE, memory))
                .isInstanceOf(ComponentException.class)
                .hasMessage("the key 5 belongs to another region");
        assertThat(table.admit(5, Rights.READ, 0, 256)).isSameAs(first);

        table.remove(first);
        assertThatThrownBy(() -> table.admit(5, Rights.READ, 0, 1)).hasMessageContaining("no region has the key 5");
        assertThatThrownBy(() -> first.read(0, memory.asSlice(0, 1))).hasMessage("region 5 has been freed");
        OpenRegion second = add(5, Rights.READ, memory);
        table.remove(first);
        assertThat(table.admit(5, Rights.READ, 0, 256)).isSameAs(second);
    }

    @Test
    void automaticKeysDifferFromEachOtherAndFromEveryRegionNumber() {
        long[] keys = LongStream.generate(() -> table.add(0, OptionalLong.empty(), List.of(memory), Rights.READ, false)
                        .key())
                .limit(1000)
                .toArray();
        assertThat(keys).doesNotHaveDuplicates();
        assertThat(Arrays.stream(keys).max().orElseThrow()).isNegative();
    }

    @Test
    void rangesLoseTheEmptyOnesAndJoinWhereTheyFollowOn() {
        OpenRegion region = add(
                1,
                Rights.READ_WRITE,
                memory.asSlice(128, 8),
                memory.asSlice(7, 0),
                memory.asSlice(136, 24),
                memory.asSlice(0, 16),
                memory.asSlice(16, 8).asReadOnly());
        assertThat(region.ranges().stream().map(range -> (range.address() - memory.address()) + "+" + range.byteSize()))
                .containsExactly("128+32", "0+16", "16+8");

        region.write(30, MemorySegment.ofArray(new byte[] {1, 2, 3, 4}));
        assertThat(memory.asSlice(157, 4).toArray(JAVA_BYTE)).containsExactly(0, 1, 2, 0);
        assertThat(memory.asSlice(0, 3).toArray(JAVA_BYTE)).containsExactly(3, 4, 0);
    }

    @Test
    void joinedRangesStillEndWithTheirArena() {
        OpenRegion region;
        try (Arena arena = Arena.ofShared()) {
            MemorySegment both = arena.allocate(16);
            region = add(1, Rights.READ, both.asSlice(0, 8), both.asSlice(8));
        }
        assertThat(region.ranges()).hasSize(1);
        assertThatThrownBy(() -> region.read(0, memory.asSlice(0, 16))).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void theWholeRangeMustFit() {
        add(1, Rights.READ, memory);
        add(2, Rights.READ);
        assertThat(table.admit(1, Rights.READ, 256, 0).key()).isEqualTo(1);
        assertThat(table.admit(2, Rights.READ, 0, 0).key()).isEqualTo(2);
        long[][] outside = {
            {1, 249, 8}, {1, 257, 0}, {1, -1, 1}, {1, 0, -1}, {1, 8, Long.MAX_VALUE}, {1, Long.MAX_VALUE, 8}, {2, 0, 1}
        };
        for (long[] access : outside) {
            assertThatThrownBy(() -> table.admit(access[0], Rights.READ, access[1], access[2]))
                    .isInstanceOf(AccessRefusedException.class)
                    .hasMessageContaining("do not lie within");
        }
    }

    @Test
    void anElementMayNeitherBeMisalignedNorStraddleTwoRanges() {
        OpenRegion region = add(1, Rights.READ_WRITE, memory.asSlice(0, 12), memory.asSlice(64, 16));
        region.checkElements(0, 28, 4);
        region.checkElements(12, 16, 8);
        assertThatThrownBy(() -> region.checkElements(0, 16, 8)).hasMessageContaining("not aligned and whole");
        assertThatThrownBy(() -> region.checkElements(2, 4, 4)).hasMessageContaining("not aligned and whole");
    }

    @Test
    void onlyTheHeapIsLentToTheLibrary() {
        OpenRegion heap = add(1, Rights.READ_WRITE, memory.asSlice(0, 128));
        table.add(0, OptionalLong.of(2), List.of(memory.asSlice(128)), Rights.READ_WRITE, false);
        assertThat(table.pinAround(memory.asSlice(128, 8))).isNull();
        assertThat(table.pinAround(memory.asSlice(120, 16))).isNull();
        assertThat(heap.isPinned()).isFalse();
        assertThat(table.pinAround(memory.asSlice(120, 8))).isSameAs(heap);
        table.remove(heap);
        assertThat(heap.pin(0, 8)).isNull();
        assertThat(heap.isPinned()).isTrue();
        heap.unpin();
        assertThat(heap.isPinned()).isFalse();
    }
}
