package io.jshmem.os;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The memory of this machine, or of this process's cgroup where that has less.
 *
 * @param free what can still be taken before the kernel kills a process: the file cache counts as free
 */
public record NodeMemory(long total, long free) {
    /** Reads what Linux says now. */
    public static NodeMemory now() throws IOException {
        return of(Path.of("/proc"), Path.of("/sys/fs/cgroup"));
    }

    /** What should stay free: the JVMs need some for themselves, and others take more between two looks. */
    public long margin() {
        return Math.min(total / 25, 8L << 30);
    }

    /** Every cgroup from ours up to the root counts, as Slurm sets its limit on an ancestor. */
    static NodeMemory of(Path proc, Path cgroups) throws IOException {
        Path meminfo = proc.resolve("meminfo");
        List<String> lines = Files.readAllLines(meminfo);
        long total = sum(lines, "MemTotal:") << 10;
        long swap = sum(lines, "SwapFree:") << 10;
        long free = (sum(lines, "MemAvailable:") << 10) + swap;
        for (String membership : Files.readAllLines(proc.resolve("self/cgroup"))) {
            String[] fields = membership.split(":", 3);
            boolean unified = fields[1].isEmpty();
            if (!unified && !fields[1].equals("memory")) {
                continue;
            }
            Path root = unified ? cgroups : cgroups.resolve("memory");
            Path group = root.resolve(fields[2].substring(1)).normalize();
            for (; group != null && group.startsWith(root); group = group.getParent()) {
                Path file = group.resolve(unified ? "memory.max" : "memory.limit_in_bytes");
                String limit = Files.isReadable(file) ? Files.readString(file).strip() : "max";
                if (!limit.equals("max") && Long.parseLong(limit) < Long.MAX_VALUE / 2) {
                    total = Math.min(total, Long.parseLong(limit));
                    free = Math.min(free, Long.parseLong(limit) - taken(group.resolve("memory.stat"), unified));
                }
            }
        }
        return new NodeMemory(total, free);
    }

    private static long taken(Path file, boolean unified) throws IOException {
        List<String> lines = Files.isReadable(file) ? Files.readAllLines(file) : List.of();
        return unified
                ? sum(lines, "anon ") + sum(lines, "shmem ")
                : sum(lines, "total_rss ") + sum(lines, "total_shmem ");
    }

    /** It runs at start-up, where a stream or a pattern would cost milliseconds. */
    private static long sum(List<String> lines, String key) {
        long sum = 0;
        for (String line : lines) {
            if (line.startsWith(key)) {
                sum += Long.parseLong(
                        line.substring(key.length()).replace("kB", "").strip());
            }
        }
        return sum;
    }
}
