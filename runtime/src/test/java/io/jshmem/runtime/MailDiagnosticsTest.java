package io.jshmem.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.jshmem.Cmp;
import io.jshmem.ConfigurationException;
import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.PeerFailedException;
import io.jshmem.Program;
import io.jshmem.Service;
import io.jshmem.Shmem;
import io.jshmem.ShmemException;
import io.jshmem.Team;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the hang report, the profile and the job's end say of mail. */
@Tag("slow")
class MailDiagnosticsTest {
    private static Shmem.Builder briefly() {
        return Shmem.builder().set("bootstrap.threads.timeout", "2s");
    }

    /** A wait that turns into a sleep allocates, so the quietest stretch counts. */
    @Test
    void partsOfArraysMakeNoGarbage() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Shmem.builder().runThreads(2, shmem -> {
            Mailbox<double[]> mailbox = shmem.world().newMailbox(double[].class);
            double[] array = new double[5000];
            long least = Long.MAX_VALUE;
            for (int stretch = 0; stretch < 200; stretch++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int count = 5; count <= array.length; count *= 10) {
                    mailbox.send(1 - shmem.myPe(), array, 0, count);
                    mailbox.receive(1 - shmem.myPe(), array, 0);
                }
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(least).isZero();
        });
    }

    @Test
    void theHangReportSaysWhoWaitsToReceiveAndToDrain() {
        assertThatThrownBy(() -> briefly().runThreads(2, shmem -> {
                    Mailbox<String> mailbox = shmem.world().newMailbox(String.class);
                    if (shmem.myPe() == 0) {
                        mailbox.receive(1);
                    }
                    mailbox.drain();
                }))
                .hasMessageContaining(
                        "0   a message to receive from PE 1 on mailbox #1 of String on team world at MailDiagnosticsTest.java:")
                .hasMessageContaining("1   drain() of mailbox #1 of String on team world");
    }

    @Test
    void theHangReportNamesAServiceAndItsCall() {
        assertThatThrownBy(() -> briefly().runThreads(2, shmem -> {
                    Service<String, Long> lengths =
                            shmem.world().newService(String.class, Long.class, (_, word) -> (long) word.length());
                    if (shmem.myPe() == 0) {
                        lengths.call(1, "word");
                    }
                    shmem.barrierAll();
                }))
                .hasMessageContaining("0   the answer of PE 1 to a call of service #1 of String on team world at Mail");
    }

    @Test
    void pastTheSpillLimitTheJobFailsAndNamesTheSettings(@TempDir Path folder) {
        AtomicInteger sent = new AtomicInteger();
        Shmem.Builder job = Shmem.builder()
                .set("runtime.mailbox.max-backlog", "1M")
                .set("runtime.mailbox.max-spill", "3M")
                .set("runtime.mailbox.spill-dir", folder.toString());

        assertThatThrownBy(() -> job.runThreads(2, flood(sent)))
                .isInstanceOf(ShmemException.class)
                .hasMessageContaining(
                        "PE 0 cannot set aside more mail for mailbox #1 of byte[] on team world from PE 1")
                .hasMessageContaining("runtime.mailbox.max-backlog is 1.0 MiB")
                .hasMessageContaining("runtime.mailbox.max-spill is 3.0 MiB");
        assertThat(sent.get()).isBetween(3500, 6000);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aSpillFolderThatCannotBeUsedIsNamed(@TempDir Path parent) throws IOException {
        Path folder = parent.resolve("spill");
        Shmem.Builder job = Shmem.builder()
                .set("runtime.mailbox.max-backlog", "1M")
                .set("runtime.mailbox.spill-dir", folder.toString());
        assertThatThrownBy(() -> job.runThreads(1, _ -> {}))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("runtime.mailbox.spill-dir");

        Files.createDirectory(folder);
        assertThatThrownBy(() -> job.runThreads(2, shmem -> {
                    shmem.world().together("lose the folder", () -> Files.deleteIfExists(folder));
                    flood(new AtomicInteger()).run(shmem);
                }))
                .hasMessageContaining("its file cannot be written")
                .hasMessageContaining("runtime.mailbox.spill-dir " + folder);
    }

    private static Program flood(AtomicInteger sent) {
        return shmem -> {
            Mailbox<byte[]> mailbox = shmem.world().newMailbox(byte[].class);
            while (shmem.myPe() == 1 && sent.incrementAndGet() < 100_000) {
                mailbox.send(0, new byte[1000]);
            }
            shmem.barrierAll();
        };
    }

    @Test
    void aThreadThatIsDoneWithItsMailboxMayEnd() {
        Shmem.runThreads(2, shmem -> {
            Team lane = shmem.world().split(0, 0).orElseThrow();
            AtomicInteger drained = new AtomicInteger();
            Thread.ofPlatform()
                    .start(() -> {
                        Mailbox<Long> mailbox = lane.newMailbox(Long.class);
                        mailbox.onReceive((_, _) -> {});
                        mailbox.send(0, 1L);
                        drained.set((int) mailbox.drain());
                    })
                    .join();
            Thread.sleep(1200);
            assertThat(shmem.world().allReduce(Op.SUM, drained.get())).isEqualTo(4);
        });
    }

    /** PE 1's thread returns with no exception, while PE 0's counts on it. */
    @ParameterizedTest
    @ValueSource(strings = {"drain", "receive", "receive from anybody", "send", "unsent"})
    void aThreadThatEndsWhileItIsNeededFailsTheJob(String need) {
        assertThatThrownBy(() -> Shmem.runThreads(2, shmem -> {
                    Team lane = shmem.world().split(0, 0).orElseThrow();
                    Runnable work = () -> {
                        Mailbox<Long> mailbox = lane.newMailbox(Long.class);
                        switch (shmem.myPe() + need) {
                            case "0drain" -> mailbox.drain();
                            case "0receive" -> mailbox.receive(1);
                            case "0receive from anybody" -> mailbox.receive();
                            case "0send" -> LongStream.range(0, 1 << 24).forEach(i -> mailbox.send(1, i));
                            case "1unsent" -> mailbox.send(0, 1L);
                            default -> {}
                        }
                    };
                    Thread.ofVirtual()
                            .name("lane-" + shmem.myPe())
                            .uncaughtExceptionHandler((_, _) -> {})
                            .start(work)
                            .join();
                    shmem.allocateLongs(1).waitUntil(0, Cmp.EQ, 1);
                }))
                .hasMessageContaining("mailbox #1 of Long on team {0,1}")
                .hasMessageContaining("lane-1");
    }

    @Test
    void aJobsFailureIsTheFirstCauseAndNotItsEcho() {
        assertThatThrownBy(() -> Shmem.runThreads(3, shmem -> {
                    try {
                        shmem.world().together("dividing", () -> 1 / (shmem.myPe() - 2));
                    } finally {
                        Thread.sleep(shmem.myPe() == 2 ? 300 : 0);
                    }
                }))
                .isInstanceOf(ArithmeticException.class);
    }

    /** Whatever is set aside goes to the file. */
    @Test
    void longMessagesPassTheSmallestBacklog() {
        Shmem.builder().set("runtime.mailbox.max-backlog", "1").runThreads(4, shmem -> {
            Mailbox<int[]> mailbox = shmem.world().newMailbox(int[].class);
            if (shmem.myPe() == 1) {
                mailbox.send(0, new int[1 << 20]);
            }
            shmem.barrierAll();
            long[] elements = {0};
            mailbox.onReceive((_, message) -> elements[0] += message.length);
            SplittableRandom random = new SplittableRandom(shmem.myPe());
            long sent = shmem.myPe() == 1 ? 1 << 20 : 0;
            for (int i = 0; i < 200; i++) {
                int[] message = new int[1 << random.nextInt(10, 18)];
                mailbox.send(random.nextInt(4), message);
                sent += message.length;
            }
            mailbox.destroy();
            assertThat(shmem.world().allReduce(Op.SUM, sent - elements[0])).isZero();
        });
    }

    @Test
    void aPeThatDiesEndsSendReceiveAndDrain() {
        Set<Integer> told = ConcurrentHashMap.newKeySet();
        Program program = shmem -> {
            Mailbox<byte[]> mailbox = shmem.world().newMailbox(byte[].class);
            try {
                switch (shmem.myPe()) {
                    case 0 -> {
                        Thread.sleep(200);
                        throw new ArithmeticException("the first failure");
                    }
                    case 1 -> IntStream.range(0, 1000).forEach(_ -> mailbox.send(0, new byte[100_000]));
                    case 2 -> mailbox.receive();
                    default -> mailbox.drain();
                }
            } catch (PeerFailedException e) {
                told.add(shmem.myPe());
                throw e;
            }
        };
        assertThatThrownBy(
                        () -> Shmem.builder().set("runtime.grace-period", "30s").runThreads(4, program))
                .isInstanceOf(ArithmeticException.class);
        assertThat(told).containsExactlyInAnyOrder(1, 2, 3);
    }

    @Test
    void shutdownReportsLostMailOnEveryMember() {
        Map<Integer, String> complaints = new ConcurrentHashMap<>();
        Shmem.runThreads(3, shmem -> {
            shmem.world().newMailbox(Long.class);
            shmem.world()
                    .split(shmem.myPe() - 1 < 0 ? -1 : 0, 0)
                    .ifPresent(pair -> pair.newMailbox(String.class).send(0, ""));
            try {
                shmem.shutdown();
            } catch (IllegalStateException e) {
                complaints.put(shmem.myPe(), e.getMessage());
            }
        });
        assertThat(complaints).containsOnlyKeys(1, 2);
        assertThat(complaints.values())
                .allMatch(text -> text.contains("2 messages of mailbox #1 of String on team {1,2} were never"));
    }

    @Test
    void theProfileCountsMail(@TempDir Path folder) throws IOException {
        Path page = folder.resolve("profile.html");
        Shmem.builder().set("runtime.profile", page.toString()).runThreads(2, shmem -> {
            Mailbox<Long> mailbox = shmem.world().newMailbox(Long.class);
            mailbox.onReceive((_, _) -> {});
            LongStream.range(0, shmem.myPe() == 0 ? 10_000 : 0).forEach(i -> mailbox.send(1, i));
            mailbox.destroy();
        });
        assertThat(Files.readString(page))
                .contains("\"bytes\":[[0, 80000], [0, 0]]")
                .contains("\"operations\":[[0, 10000], [0, 0]]");
    }

    /** A program that takes a barrier for a drain is wrong, and works by luck unless mail is delayed. */
    @Test
    void theOrderCheckDelaysMail() {
        Shmem.builder().set("runtime.check-ordering", "1").runThreads(1, shmem -> {
            Mailbox<Long> mailbox = shmem.world().newMailbox(Long.class);
            mailbox.send(0, 1L);
            shmem.barrierAll();
            assertThat(mailbox.tryReceive()).isEmpty();
            assertThat(mailbox.receive()).isEqualTo(1L);
        });
    }
}
