package io.jshmem.runtime.startup;

import com.sun.management.OperatingSystemMXBean;
import io.jshmem.os.NativeAccess;
import io.jshmem.os.NodeMemory;
import java.io.IOException;
import java.lang.management.ManagementFactory;

/** What the kernel says about this node. It reads /proc where it can, as the JDK's management beans take 30 ms to start. */
final class Machine {
    private Machine() {}

    /** The machine's memory, or the limit of this process's cgroup if that is lower. */
    static long memoryBytes() {
        if (!NativeAccess.isLinux()) {
            return memoryByTheJdk();
        }
        try {
            return NodeMemory.now().total();
        } catch (IOException noProc) {
            return memoryByTheJdk();
        }
    }

    private static long memoryByTheJdk() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    }
}
