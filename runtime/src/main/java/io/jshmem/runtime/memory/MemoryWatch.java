package io.jshmem.runtime.memory;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.jshmem.memheap.Sizes;
import io.jshmem.os.NodeMemory;
import io.jshmem.runtime.progress.Health;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the kernel from killing a PE whose two heaps may each take most of its share of the node, but not both. An array
 * that finds no memory is refused where it is backed. The Java heap cannot be refused its growth, so once the arrays leave
 * it less than its limit, a thread watches, and ends the job with an {@link OutOfMemoryError} just before the kernel would.
 */
public final class MemoryWatch implements AutoCloseable {
    /** More than all PEs together can touch. */
    private static final long BYTES_PER_NANO = 16;

    private static final long SHORTEST_SLEEP_NANOS = 1_000_000;

    private final Health health;
    private final long share;
    private volatile long symmetric;
    private volatile boolean closed;
    private volatile @Nullable Thread thread;

    /** {@code share} is this PE's part of its node's memory, or 0 where it shares its JVM and the heap is not ours. */
    public MemoryWatch(Health health, long share) {
        this.health = health;
        this.share = share;
    }

    /** Notes what the symmetric arrays hold now. */
    void arraysHold(long bytes) {
        symmetric = bytes;
        long limit = Runtime.getRuntime().maxMemory();
        if (thread == null && bytes > share / 4 && share > 0 && bytes + limit > share - share / 8) {
            thread = Thread.ofPlatform()
                    .daemon()
                    .name("jshmem-memory-" + health.myPe())
                    .inheritInheritableThreadLocals(false)
                    .start(this::watch);
        }
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
    }

    private void watch() {
        keepTheJavaHeapTight();
        while (!closed) {
            try {
                NodeMemory node = NodeMemory.now();
                long left = node.free() - node.margin();
                long java = Runtime.getRuntime().totalMemory();
                if (left < 0 && java + symmetric > share - share / 8) {
                    endTheJob(java, node);
                }
                LockSupport.parkNanos(Math.max(SHORTEST_SLEEP_NANOS, Math.abs(left) / BYTES_PER_NANO));
            } catch (IOException noProc) {
                return;
            } catch (OutOfMemoryError e) {
                health.broke(e);
                return;
            }
        }
    }

    /** By default the JVM would let garbage take more than the live data does. */
    private static void keepTheJavaHeapTight() {
        HotSpotDiagnosticMXBean jvm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        if (jvm != null && jvm.getVMOption("MinHeapFreeRatio").getValue().equals("40")) {
            jvm.setVMOption("MinHeapFreeRatio", "15");
        }
    }

    private void endTheJob(long java, NodeMemory node) {
        OutOfMemoryError error = new OutOfMemoryError("PE " + health.myPe() + ": its Java heap of " + Sizes.format(java)
                + " and its symmetric arrays of " + Sizes.format(symmetric) + " fill its share of the node, "
                + Sizes.format(share) + ", and the node has only " + Sizes.format(Math.max(0, node.free()))
                + " free. Use more nodes, or limit the Java heap with -J-Xmx.");
        error.setStackTrace(new StackTraceElement[0]);
        health.failJob(error);
        Health.flushOutput();
        Runtime.getRuntime().halt(1);
    }
}
