package io.jshmem.memheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.memheap.SegmentTable.Kind;
import io.jshmem.memheap.Voting.Verdict;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spi.spml.Transport;
import io.jshmem.spi.sshmem.SharedSegment;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** One PE's table, in a job of three whose peers mirror it. */
class SegmentTableTest {
    private static final long USER_BYTES = 1 << 16;
    private static final Voting ALL_ALIKE = Verdict::new;

    private final List<SharedSegment> liveSegments = new ArrayList<>();
    private final Mirror near = new Mirror();
    private final Mirror far = new Mirror();
    private Segment first;

    private SegmentTable table(boolean eager) {
        Routes routes = new Routes(
                List.of(new Routes.Named("near", near), new Routes.Named("far", far)),
                new byte[] {0, 0, 1},
                Routes.COHERENT);
        SegmentTable table = new SegmentTable(
                new ThreePes(0, 3, 7),
                routes,
                this::create,
                eager ? SegmentTable.KeyExchange.EAGER : SegmentTable.KeyExchange.LAZY);
        first = table.addFirst(
                USER_BYTES,
                Sizes.PAGE,
                new OneKey(),
                (key, offset, into) -> into.copyFrom(key.memory().asSlice(offset, into.byteSize())),
                ALL_ALIKE);
        return table;
    }

    @Test
    void tellsTheKindsOfMemoryApart() {
        SegmentTable table = table(true);
        MemorySegment memory = Arena.ofAuto().allocate(300);
        table.addWindow(List.of(memory.asSlice(0, 100), memory.asSlice(200)), true, ALL_ALIKE);
        long second = startOf(table.addHeap(2 * USER_BYTES, ALL_ALIKE));

        assertThat(table.kindOf(startOf(first) + USER_BYTES - 1)).isEqualTo(Kind.USER_HEAP);
        assertThat(table.kindOf(startOf(first) + USER_BYTES)).isEqualTo(Kind.PRIVATE);
        assertThat(table.kindOf(second + USER_BYTES)).isEqualTo(Kind.USER_HEAP);
        assertThat(table.kindOf(memory.address() + 299)).isEqualTo(Kind.WINDOW);
        assertThat(table.kindOf(memory.address() + 100)).isEqualTo(Kind.FOREIGN);
    }

    @Test
    void translatesALocalAddressToAPeers() {
        SegmentTable table = table(true);
        MemorySegment elsewhere = Arena.ofAuto().allocate(USER_BYTES);
        far.substitutes.put(1L, elsewhere);
        MemorySegment local = table.addHeap(USER_BYTES, ALL_ALIKE).region().slice(24, 8);

        assertThat(table.translate(local, 2)).contains(elsewhere.asSlice(24, 8));
        assertThat(table.translate(elsewhere, 2)).isEmpty();
    }

    @Test
    void eagerKeysComeAtOnce() {
        table(true).addHeap(USER_BYTES, ALL_ALIKE);
        assertThat(near.unpacked).containsExactly("0/0", "1/0", "0/1", "1/1");
        assertThat(far.unpacked).containsExactly("2/0", "2/1");
    }

    @Test
    void lazyKeysComeOnFirstTouchAndOnlyOnce() {
        Segment second = table(false).addHeap(USER_BYTES, ALL_ALIKE);
        assertThat(far.unpacked).isEmpty();
        assertThat(second.peer(2)).isSameAs(second.peer(2));
        assertThat(far.unpacked).containsExactly("2/0", "2/1");
        assertThat(near.unpacked).isEmpty();
    }

    @Test
    void aKeyThatCannotBeHadNamesPeAndSegment() {
        Segment second = table(false).addHeap(USER_BYTES, ALL_ALIKE);
        first.region().slice(USER_BYTES + 8, 8).set(ValueLayout.JAVA_LONG, 0, 0);
        assertThatThrownBy(() -> second.peer(2))
                .isInstanceOf(ComponentException.class)
                .hasMessageContaining("key of PE 2 to segment 1");
    }

    @Test
    void aKeyFromAnEarlierHolderOfTheSlotIsNeverUsed() {
        SegmentTable table = table(false);
        Segment old = table.addHeap(USER_BYTES, ALL_ALIKE);
        MemorySegment memory = first.region().parts().getFirst();
        far.substitutes.put(0L, Arena.ofAuto().allocate(memory.byteSize()).copyFrom(memory));
        table.remove(old);
        Segment successor = table.addHeap(USER_BYTES, ALL_ALIKE);
        assertThatThrownBy(() -> successor.peer(2)).hasMessageContaining("stale");
    }

    @Test
    void aTransportThatRefusesUndoesTheOthers() {
        SegmentTable table = table(true);
        far.refuses = true;
        assertThatThrownBy(() -> table.addHeap(USER_BYTES, ALL_ALIKE))
                .isInstanceOf(NoMemoryException.class)
                .hasMessageContaining("spml far cannot register a heap segment of 64.0 KiB: no more keys");
        assertOnlyTheFirstIsLeft();
        far.refuses = false;
        assertThat(table.addHeap(USER_BYTES, ALL_ALIKE).peer(2).byteSize()).isEqualTo(USER_BYTES);
    }

    @Test
    void anotherPesFailureUndoesOurs() {
        SegmentTable table = table(true);
        assertThatThrownBy(() -> table.addHeap(USER_BYTES, (_, _) -> new Verdict("on PE 2, no memory", false)))
                .hasMessage("on PE 2, no memory");
        assertOnlyTheFirstIsLeft();
    }

    private void assertOnlyTheFirstIsLeft() {
        assertThat(near.regions).containsOnlyKeys(0L);
        assertThat(far.regions).containsOnlyKeys(0L);
        assertThat(liveSegments).hasSize(1);
    }

    private static long startOf(Segment segment) {
        return segment.region().parts().getFirst().address();
    }

    private SharedSegment create(long byteSize) {
        MemorySegment memory = Arena.ofAuto().allocate(byteSize, Sizes.PAGE);
        liveSegments.add(new SharedSegment() {
            @Override
            public MemorySegment memory() {
                return memory;
            }

            @Override
            public Optional<byte[]> key() {
                return Optional.empty();
            }

            @Override
            public void close() {
                liveSegments.remove(this);
            }
        });
        return liveSegments.getLast();
    }

    private record ThreePes(int myPe, int nPes, long id) implements Job {
        @Override
        public int nodeOf(int pe) {
            return pe / 2;
        }
    }

    private static final class OneKey implements KeyStore {
        private byte[] key;

        @Override
        public void publish(int slot, byte[] packed) {
            key = packed;
        }

        @Override
        public byte[] read(int pe, int slot) {
            return key;
        }
    }

    /** Every peer's side of a region is our own, unless the test substitutes another. */
    private static final class Mirror implements Transport {
        final Map<Long, Region> regions = new HashMap<>();
        final Map<Long, MemorySegment> substitutes = new HashMap<>();
        final List<String> unpacked = new ArrayList<>();
        boolean refuses;

        @Override
        public Registration register(Region region) {
            if (refuses) {
                throw new ComponentException("no more keys");
            }
            regions.put(region.id(), region);
            return new Registration() {
                @Override
                public byte[] packKey() {
                    return new byte[] {(byte) region.id()};
                }

                @Override
                public void close() {
                    regions.remove(region.id());
                }
            };
        }

        @Override
        public RemoteKey unpackKey(int pe, byte[] packed) {
            long id = packed[0];
            unpacked.add(pe + "/" + id);
            return new RemoteKey() {
                @Override
                public Optional<MemorySegment> mapped() {
                    return Optional.of(
                            substitutes.getOrDefault(id, regions.get(id).parts().getFirst()));
                }
            };
        }

        @Override
        public boolean reaches(int pe) {
            return true;
        }

        @Override
        public Channel openChannel() {
            throw new UnsupportedOperationException("the table opens no channel");
        }

        @Override
        public boolean coherentWithCpu() {
            return true;
        }
    }
}
