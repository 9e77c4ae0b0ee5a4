package io.jshmem.runtime.startup;

import com.sun.management.OperatingSystemMXBean;
import io.jshmem.os.NativeAccess;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What the kernel says about this node. It reads /proc where it can, as the JDK's management beans take 30 ms to start. */
final class Machine {
    private static final Path CGROUPS = Path.of("/sys/fs/cgroup");

    private Machine() {}

    /** The machine's memory, or the limit of this process's cgroup if that is lower. */
    static long memoryBytes() {
        if (!NativeAccess.isLinux()) {
            return memoryByTheJdk();
        }
        try {
            String total = Files.readAllLines(Path.of("/proc/meminfo")).getFirst();
            long kibibytes = Long.parseLong(total.substring("MemTotal:".length(), total.lastIndexOf(' '))
                    .strip());
            return Math.min(kibibytes << 10, cgroupLimit(CGROUPS, Files.readAllLines(Path.of("/proc/self/cgroup"))));
        } catch (IOException noProc) {
            return memoryByTheJdk();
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

    private static long memoryByTheJdk() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    }
}
