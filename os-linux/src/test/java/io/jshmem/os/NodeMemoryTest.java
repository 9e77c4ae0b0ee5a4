package io.jshmem.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeMemoryTest {
    @TempDir
    Path root;

    @Test
    void withoutALimitTheMachineCounts() throws IOException {
        write("cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
        assertThat(read("4:memory:/\n0::/")).isEqualTo(new NodeMemory(16 << 10, 11 << 10));
    }

    @Test
    void theLowestLimitAboveOurCgroupCounts() throws IOException {
        write("cgroup/slurm/job/task/memory.max", "max\n");
        write("cgroup/slurm/job/memory.max", "4096\n");
        write("cgroup/slurm/job/memory.stat", "anon 1000\nfile 3000\nshmem 96\nanon_thp 500\n");
        write("cgroup/slurm/memory.max", "8192\n");
        assertThat(read("0::/slurm/job/task")).isEqualTo(new NodeMemory(4096, 3000));
    }

    @Test
    void theOlderCgroupsCountToo() throws IOException {
        write("cgroup/memory/memory.limit_in_bytes", "512\n");
        write("cgroup/memory/memory.stat", "rss 1\ntotal_rss 100\ntotal_rss_huge 50\ntotal_shmem 12\n");
        assertThat(read("3:cpu:/a\n4:memory:/docker/x")).isEqualTo(new NodeMemory(512, 400));
    }

    private NodeMemory read(String memberships) throws IOException {
        write("proc/meminfo", "MemTotal:  16 kB\nMemFree:  1 kB\nMemAvailable:  9 kB\nSwapFree:  2 kB\n");
        write("proc/self/cgroup", memberships);
        return NodeMemory.of(root.resolve("proc"), root.resolve("cgroup"));
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text);
    }
}
