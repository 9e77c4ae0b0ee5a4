package io.jshmem.it.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jshmem.Cmp;
import io.jshmem.ConfigurationException;
import io.jshmem.GlobalLock;
import io.jshmem.HeapExhaustedException;
import io.jshmem.JobExitException;
import io.jshmem.Op;
import io.jshmem.PeerFailedException;
import io.jshmem.Program;
import io.jshmem.Shmem;
import io.jshmem.ShmemException;
import io.jshmem.SymmetricLongs;
import io.jshmem.it.support.Background;
import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How jobs start and end. */
@Tag("slow")
@Isolated
class JobTest {
    @Test
    void runWithoutALauncherIsAJobOfOnePeAndCanBeRepeated() {
        long[] sums = new long[2];
        for (int i = 0; i < sums.length; i++) {
            int job = i;
            Shmem.run(shmem -> sums[job] = shmem.world().allReduce(Op.SUM, 10L * shmem.nPes() + shmem.myPe()));
        }
        assertThat(sums).containsExactly(10, 10);
    }

    @Test
    void runThreadsReturnsWhenEveryPeHasEnded() {
        Set<Integer> ended = ConcurrentHashMap.newKeySet();
        Shmem.runThreads(3, shmem -> {
            Thread.sleep(20L * shmem.myPe());
            ended.add(shmem.myPe());
        });
        assertThat(ended).containsExactlyInAnyOrder(0, 1, 2);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -1})
    void aJobNeedsAPe(int pes) {
        assertThrows(IllegalArgumentException.class, () -> Shmem.runThreads(pes, Shmem::barrierAll));
    }

    @Test
    void jobsOfThreadsRunSideBySide() {
        CyclicBarrier allJobsAlive = new CyclicBarrier(1 + 2 + 3);
        List<Background> jobs = IntStream.of(1, 2, 3)
                .mapToObj(pes -> Background.platform(() -> Shmem.runThreads(pes, shmem -> {
                    SymmetricLongs count = shmem.allocateLongs(1);
                    allJobsAlive.await(60, TimeUnit.SECONDS);
                    for (int round = 1; round <= 50; round++) {
                        count.on(0).add(0, pes);
                        shmem.barrierAll();
                        assertThat(count.on(0).get(0)).isEqualTo((long) round * pes * pes);
                        shmem.barrierAll();
                    }
                    allJobsAlive.await(60, TimeUnit.SECONDS);
                })))
                .toList();
        jobs.forEach(Background::join);
    }

    @Test
    void anArrayOrContextOfAnotherJobIsRefused() {
        Shmem.runThreads(1, outer -> {
            SymmetricLongs foreign = outer.allocateLongs(1);
            foreign.set(0, 5);
            Shmem.runThreads(1, shmem -> {
                SymmetricLongs own = shmem.allocateLongs(1);
                Witness.assertEachThrows(
                        IllegalArgumentException.class,
                        () -> shmem.world().broadcast(own, foreign, 0),
                        () -> own.on(0, outer.defaultContext()).put(0, 1));
                assertThat(own.get(0)).isZero();
            });
        });
    }

    @Test
    void everythingEndsWithShutdown() {
        Shmem shmem = Shmem.init();
        SymmetricLongs array = shmem.allocateLongs(2);
        var view = array.on(0);
        var team = shmem.world();
        var context = team.newContext();
        GlobalLock lock = shmem.newLock();
        MemorySegment segment = array.segment();
        shmem.shutdown();
        Witness.assertEachThrows(
                IllegalStateException.class,
                () -> shmem.allocateLongs(1),
                shmem::barrierAll,
                shmem::quiet,
                shmem::fence,
                shmem::newLock,
                team::sync,
                team::newContext,
                context::quiet,
                lock::lock,
                array::free,
                () -> array.get(0),
                () -> array.waitUntil(0, Cmp.EQ, 1),
                () -> view.put(0, 1),
                () -> view.fetchAdd(0, 1),
                () -> segment.fill((byte) 1));
    }

    @Test
    void aBuildersSettingsHoldForItsJobAlone() {
        Shmem.builder()
                .set("memheap.size", "1M")
                .set("memheap_max_size", "8M")
                .runThreads(2, shmem -> assertThrows(HeapExhaustedException.class, () -> shmem.allocateBytes(9 << 20)));
        Shmem.runThreads(2, shmem -> shmem.allocateBytes(9 << 20).free());
    }

    @Test
    void aBadSettingIsNamedWithItsSource() {
        assertThatThrownBy(() -> Shmem.builder().set("memheap.size", "plenty").run(Shmem::barrierAll))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("memheap.size", "plenty", "Builder.set");
        assertThatThrownBy(() -> Shmem.builder().set("spml_sm_prority", "1").init())
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("priority");
        assertThatThrownBy(() -> Shmem.builder().set("spml", "xyz").runThreads(2, Shmem::barrierAll))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("xyz", "sm");
        assertThatThrownBy(() -> Shmem.builder().set("memheap", "^bestfit").runThreads(2, Shmem::barrierAll))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("bestfit");
    }

    @Test
    void theFirstFailureIsRethrownAndEveryWaitEndsWithIt() {
        RuntimeException failure = new ArithmeticException("on PE 1");
        Map<Integer, Integer> blamed = new ConcurrentHashMap<>();
        CyclicBarrier ready = new CyclicBarrier(5);
        assertThatThrownBy(() -> Shmem.runThreads(5, shmem -> {
                    SymmetricLongs array = shmem.allocateLongs(5);
                    GlobalLock lock = shmem.newLock();
                    if (shmem.myPe() == 1) {
                        lock.lock();
                    }
                    ready.await(60, TimeUnit.SECONDS);
                    try {
                        switch (shmem.myPe()) {
                            case 0 -> shmem.barrierAll();
                            case 1 -> throw failure;
                            case 2 -> array.waitUntil(0, Cmp.EQ, 1);
                            case 3 -> lock.lock();
                            default -> array.waitUntilSome(Cmp.EQ, 1);
                        }
                    } catch (PeerFailedException e) {
                        blamed.put(shmem.myPe(), e.pe());
                        throw e;
                    }
                }))
                .isSameAs(failure);
        assertThat(blamed).isEqualTo(Map.of(0, 1, 2, 1, 3, 1, 4, 1));
    }

    @Test
    void aCheckedFailureIsWrappedAndAnErrorIsNot() {
        IOException checked = new IOException("disk");
        Program failing = _ -> {
            throw checked;
        };
        assertThatThrownBy(() -> Shmem.run(failing))
                .isInstanceOf(ShmemException.class)
                .cause()
                .isSameAs(checked);
        assertThatThrownBy(() -> Shmem.runThreads(2, failing))
                .isInstanceOf(ShmemException.class)
                .cause()
                .isSameAs(checked);
        AssertionError error = new AssertionError("wrong sum");
        assertThatThrownBy(() -> Shmem.runThreads(2, _ -> {
                    throw error;
                }))
                .isSameAs(error);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 7})
    void globalExitEndsAJobOfThreadsAndNotTheJvm(int status) {
        Set<Integer> wentOn = ConcurrentHashMap.newKeySet();
        JobExitException exit = assertThrows(
                JobExitException.class,
                () -> Shmem.runThreads(3, shmem -> {
                    exitWhileOthersWait(shmem, status);
                    wentOn.add(shmem.myPe());
                }));
        assertThat(exit.status()).isEqualTo(status);
        assertThat(wentOn).isEmpty();
        Shmem.runThreads(2, Shmem::barrierAll);
    }

    @Test
    void globalExitEndsAJobOfProcessesWithItsStatus() {
        Command.Result result = Jshmem.run(3, Exiting.class).run();
        assertThat(result.status()).as(result.toString()).isEqualTo(7);
        assertThat(result.out()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5})
    void initAndShutdownJoinTheLaunchersJobEvenWhileAThreadRaces(int round) {
        Command.Result result = Jshmem.run(2, RacingWithShutdown.class, Jshmem.OPTIMISING)
                .with(round)
                .run();
        assertThat(result.succeeded().out().lines()).containsExactlyInAnyOrder("0 of 2", "1 of 2");
    }

    @Test
    void noKindOfAccessThatRacesWithShutdownCrashesTheJvm() {
        Command.Result result = Command.of(Checkout.java(RacingWithShutdown.class), 0, 1, 2, 3, 4, 5, 6, 7, 8, 9)
                .run();
        assertThat(result.succeeded().out()).isEqualTo("0 of 1\n".repeat(10));
    }

    private static void exitWhileOthersWait(Shmem shmem, int status) {
        SymmetricLongs flag = shmem.allocateLongs(1);
        switch (shmem.myPe()) {
            case 0 -> shmem.barrierAll();
            case 1 -> shmem.globalExit(status);
            default -> flag.waitUntil(0, Cmp.EQ, 1);
        }
    }

    static final class Exiting {
        public static void main(String[] args) {
            Shmem.run(shmem -> {
                exitWhileOthersWait(shmem, 7);
                System.out.println("PE " + shmem.myPe() + " went on");
            });
        }
    }

    /** Runs one job for each argument, which picks what the racing thread does. */
    static final class RacingWithShutdown {
        public static void main(String[] args) throws InterruptedException {
            for (String round : args) {
                Shmem shmem = Shmem.init();
                Ring ring = Ring.of(shmem);
                int number = Integer.parseInt(round);
                // The shorter arrays are copied by libc, the longer by the JVM.
                int length = number < 5 ? 1 << 19 : 1 << 18;
                RaceCases.race(shmem.allocateLongs(length), ring.next(), number, shmem::shutdown);
                System.out.println(ring.me() + " of " + ring.size());
            }
        }
    }
}
