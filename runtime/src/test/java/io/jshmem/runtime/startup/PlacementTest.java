package io.jshmem.runtime.startup;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class PlacementTest {
    @Test
    void aLargerJavaHeapNeverRaisesTheAutomaticCapNorLeavesUnderThreeQuartersOfTheShare() {
        long memory = 24L << 30;
        long previous = memory / 2;
        for (long javaHeap = 0; javaHeap <= 2 * memory; javaHeap += 100 << 20) {
            long cap = new Roster.PeInfo("node", false, memory, javaHeap, JobSettings.AUTO, "").heapLimit(2);
            assertThat(cap).as("with a Java heap of %d", javaHeap).isBetween(memory / 8 * 3, previous);
            previous = cap;
        }
    }

    @Test
    void anyPlacementSurvivesCompression() {
        Random random = new Random(1);
        for (int pes = 1; pes < 200; pes++) {
            int[] nodes = random.ints(pes, 0, 1 + pes % 7).toArray();
            assertThat(Roster.expand(Roster.compress(nodes), pes)).isEqualTo(nodes);
        }
    }
}
