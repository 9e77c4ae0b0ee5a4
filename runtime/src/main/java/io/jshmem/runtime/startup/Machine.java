package io.jshmem.runtime.startup;

import io.jshmem.spi.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What the kernel says about this node. It reads /proc, as the JDK's management beans take 30 ms to start. */
final class Machine {
    private static final Path CGROUPS = Path.of("/sys/fs/cgroup");

    private Machine() {}

    /** Equal for processes that can share memory. Host names say nothing about that. */
    static String identity() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip()
                    + Files.readSymbolicLink(Path.of("/proc/self/ns/ipc"));
        } catch (IOException e) {
            throw noProc(e);
        }
    }

    /** The machine's memory, or the limit of this process's cgroup if that is lower. */
    static long memoryBytes() {
        try {
            String total = Files.readAllLines(Path.of("/proc/meminfo")).getFirst();
            long kibibytes = Long.parseLong(total.substring("MemTotal:".length(), total.lastIndexOf(' '))
                    .strip());
            return Math.min(kibibytes << 10, cgroupLimit(CGROUPS, Files.readAllLines(Path.of("/proc/self/cgroup"))));
        } catch (IOException e) {
            throw noProc(e);
        }
    }

    /** The lowest limit from our cgroup up to the root; Slurm sets it on an ancestor. */
    static long cgroupLimit(Path mount, List<String> memberships) throws IOException {
        long limit = Long.MAX_VALUE;
        for (String membership : memberships) {
            String[] fields = membership.split(":", 3);
            boolean unified = fields[1].isEmpty();
            if (!unified && !fields[1].equals("memory")) {
                continue;
            }
            Path root = unified ? mount : mount.resolve("memory");
            Path group = root.resolve(fields[2].substring(1)).normalize();
            for (; group != null && group.startsWith(root); group = group.getParent()) {
                Path file = group.resolve(unified ? "memory.max" : "memory.limit_in_bytes");
                String value = Files.isReadable(file) ? Files.readString(file).strip() : "max";
                if (!value.equals("max")) {
                    limit = Math.min(limit, Long.parseLong(value));
                }
            }
        }
        return limit;
    }

    private static SetupException noProc(IOException e) {
        return new SetupException("jshmem needs Linux with /proc mounted, and cannot read " + e.getMessage(), e);
    }
}
