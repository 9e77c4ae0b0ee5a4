package io.jshmem.runtime.startup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlacementTest {
    @Test
    void aLargerJavaHeapNeverRaisesTheAutomaticCapNorLeavesUnderHalfTheShare() {
        long memory = 24L << 30;
        long previous = memory / 2;
        for (long javaHeap = 0; javaHeap <= 2 * memory; javaHeap += 100 << 20) {
            long cap = new Roster.PeInfo("node", false, memory, javaHeap, JobSettings.AUTO, "").heapLimit(2);
            assertThat(cap).as("with a Java heap of %d", javaHeap).isBetween(memory / 4, previous);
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

    @Test
    void theLowestLimitAboveOurCgroupCounts(@TempDir Path mount) throws IOException {
        Path task = Files.createDirectories(mount.resolve("slurm/job/task"));
        Files.writeString(task.resolve("memory.max"), "max\n");
        Files.writeString(task.resolveSibling("memory.max"), "4096\n");
        Files.writeString(mount.resolve("slurm/memory.max"), "8192\n");
        assertThat(Machine.cgroupLimit(mount, List.of("0::/slurm/job/task"))).isEqualTo(4096);
    }

    @Test
    void theOlderCgroupsCountToo(@TempDir Path mount) throws IOException {
        Files.writeString(Files.createDirectory(mount.resolve("memory")).resolve("memory.limit_in_bytes"), "512\n");
        assertThat(Machine.cgroupLimit(mount, List.of("3:cpu:/a", "4:memory:/docker/x")))
                .isEqualTo(512);
    }
}
