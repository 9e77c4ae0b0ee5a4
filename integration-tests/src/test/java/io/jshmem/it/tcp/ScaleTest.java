package io.jshmem.it.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** PE 0's connections and buffers, in a job of threads that are each on a node of their own. */
@Tag("slow")
@Isolated
class ScaleTest {
    private static final int BLOCK = 1024;

    private record Holdings(long connections, long bufferBytes) {
        static Holdings of(Shmem shmem) {
            return new Holdings(
                    shmem.counters().get("spml.tcp.connections"),
                    shmem.counters().get("spml.tcp.buffer-bytes"));
        }
    }

    private static void run(int pes, boolean whole) {
        var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        Needs.that(system.getMaxFileDescriptorCount() >= 20_000, "a limit of 20,000 open files");
        System.out.print(Command.of(TcpJobs.loopback(), Checkout.java(Job.class, Checkout.QUICK_JIT), pes, whole)
                .within(Duration.ofSeconds(170))
                .run()
                .succeeded()
                .out());
    }

    @Test
    void sixtyFourPes() {
        run(64, true);
    }

    /** A whole all-to-all would take a million descriptors in one process, so only the blocks to and from PE 0 move. */
    @Test
    @Tag("full")
    void aThousandPes() {
        run(1024, false);
    }

    static final class Job {
        public static void main(String[] args) {
            int pes = Integer.parseInt(args[0]);
            boolean whole = Boolean.parseBoolean(args[1]);
            Shmem.builder()
                    .set("bootstrap.threads.nodes", args[0])
                    .set("sshmem", "arena") // It takes no descriptor.
                    .set("memheap.size", "256K")
                    .set("runtime.max-teams", "4")
                    .set("runtime.startup-timeout", "150s")
                    .runThreads(pes, shmem -> {
                        shmem.barrierAll();
                        Holdings afterBarrier = Holdings.of(shmem);
                        if (whole) {
                            allToAll(shmem);
                        } else {
                            exchangeWithPe0(shmem);
                        }
                        if (shmem.myPe() == 0) {
                            Holdings afterAllToAll = Holdings.of(shmem);
                            System.out.println(pes + " PEs: after a barrier " + afterBarrier + ", after an all-to-all "
                                    + afterAllToAll);
                            int log = Integer.numberOfTrailingZeros(pes);
                            assertThat(afterBarrier.connections).isEqualTo(log);
                            assertThat(afterBarrier.bufferBytes).isLessThan(1 << 20);
                            assertThat(afterAllToAll.connections).isEqualTo(pes - 1);
                            assertThat(afterAllToAll.bufferBytes).isLessThan((5 << 20) + 12_000L * pes);
                        }
                        shmem.barrierAll();
                    });
        }

        private static void allToAll(Shmem shmem) {
            SymmetricLongs blocks = shmem.allocateLongs((long) BLOCK * shmem.nPes());
            SymmetricLongs received = shmem.allocateLongs(blocks.length());
            blocks.fill(shmem.myPe());
            shmem.world().allToAll(received, blocks);
            for (long pe = 0; pe < shmem.nPes(); pe++) {
                assertThat(received.slice(pe * BLOCK, BLOCK).toArray()).containsOnly(pe);
            }
        }

        private static void exchangeWithPe0(Shmem shmem) {
            SymmetricLongs block = shmem.allocateLongs(BLOCK);
            block.fill(shmem.myPe());
            shmem.barrierAll();
            int peers = shmem.myPe() == 0 ? shmem.nPes() : 1;
            long[][] fetched = new long[peers][BLOCK];
            for (int pe = 0; pe < peers; pe++) {
                block.on(pe).getNbi(0, fetched[pe]);
            }
            shmem.barrierAll();
            for (int pe = 0; pe < peers; pe++) {
                assertThat(fetched[pe]).containsOnly(pe);
            }
        }
    }
}
