package io.jshmem.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import io.jshmem.Cmp;
import io.jshmem.ConfigurationException;
import io.jshmem.HeapExhaustedException;
import io.jshmem.Op;
import io.jshmem.PeerFailedException;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.testing.ChildSuite;
import io.jshmem.testing.Command;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

@Tag("slow")
class ShmemTestTest {
    private static final Set<String> SEEN = ConcurrentHashMap.newKeySet();

    /** Tests as users write them. Many are meant to fail, so only the tests below run them. */
    static class Samples {
        @ShmemTest(pes = {1, 2, 4})
        void sizes(Shmem shmem) {
            SEEN.add(shmem.myPe() + "/" + shmem.world().allReduce(Op.SUM, 1L));
        }

        @ShmemTest(pes = 3)
        void assertionOnOne(Shmem shmem) {
            shmem.barrierAll();
            if (shmem.myPe() == 2) {
                assertEquals(42, 40 + shmem.nPes(), "the answer");
            }
            SEEN.add("freed by "
                    + assertThrows(PeerFailedException.class, shmem::barrierAll).pe());
        }

        @ShmemTest
        void checkedException(Shmem shmem) throws IOException {
            if (shmem.myPe() == 1) {
                throw new IOException("disk full");
            }
        }

        @ShmemTest
        void assumption(Shmem shmem) {
            assumeTrue(shmem.myPe() == 0, "needs a GPU");
            shmem.barrierAll();
        }

        @ShmemTest(timeout = "3s")
        void hang(Shmem shmem) {
            SymmetricLongs flag = shmem.allocateLongs(1);
            if (shmem.myPe() == 1) {
                flag.waitUntil(0, Cmp.EQ, 7);
            }
            shmem.barrierAll();
        }

        @ShmemTest(seed = 7)
        void missingFence(Shmem shmem) {
            SymmetricLongs data = shmem.allocateLongs(100);
            SymmetricLongs flag = shmem.allocateLongs(1);
            for (int i = 0; i < data.length(); i++) {
                if (shmem.myPe() == 0) {
                    data.on(1).put(i, 1);
                    flag.on(1).atomicSet(0, i + 1);
                } else {
                    flag.waitUntil(0, Cmp.EQ, i + 1);
                    assertEquals(1, data.get(i));
                }
                shmem.barrierAll();
            }
        }

        @ShmemTest(pes = 1, checkOrdering = true)
        void failsUnderAnySeed() {
            throw new AssertionError();
        }

        @ShmemTest(pes = {})
        void noSizes() {}

        @ShmemTest(settings = "memheap.size")
        void noValue() {}

        @ShmemTest(settings = "memheap.sise=1M")
        void unknownKey() {}
    }

    static class EarlyShmem {
        @BeforeEach
        void prepare(Shmem shmem) {}

        @ShmemTest
        void test() {}
    }

    static class UnderDebugger {
        @ShmemTest(timeout = "1ms")
        void outlastsItsTimeout(Shmem shmem) throws InterruptedException {
            Thread.sleep(200);
            shmem.barrierAll();
        }
    }

    @BeforeEach
    void forget() {
        SEEN.clear();
    }

    @ShmemTest(pes = 3)
    void otherParametersAreSharedByAllPes(@TempDir Path directory, Shmem shmem, TestInfo info) throws IOException {
        Files.createFile(directory.resolve("pe" + shmem.myPe()));
        shmem.barrierAll();
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("pe0", "pe1", "pe2");
        assertThat(info.getDisplayName()).isEqualTo("3 PEs");
    }

    @ShmemTest(settings = {"memheap.size=1M", " memheap_max_size = 2M "})
    void settingsReachTheJob(Shmem shmem) {
        assertThrows(HeapExhaustedException.class, () -> shmem.allocateBytes(3 << 20));
    }

    @Test
    void eachSizeIsATestThatRunsOnEveryPe() {
        assertThat(run(Samples.class, "sizes"))
                .containsKeys("1 PE", "2 PEs", "4 PEs")
                .allSatisfy((_, result) -> assertThat(result.getThrowable()).isEmpty());
        assertThat(SEEN).containsExactlyInAnyOrder("0/1", "0/2", "1/2", "0/4", "1/4", "2/4", "3/4");
    }

    @Test
    void anAssertionKeepsItsValuesAndLineAndFreesTheOthers() {
        assertThat(failureOf("assertionOnOne"))
                .hasMessage("PE 2 of 3: the answer ==> expected: <42> but was: <43>")
                .isInstanceOfSatisfying(AssertionFailedError.class, failure -> {
                    assertThat(failure.getExpected().getValue()).isEqualTo(42);
                    assertThat(failure.getActual().getValue()).isEqualTo(43);
                    assertThat(failure.getStackTrace())
                            .anyMatch(frame -> frame.getMethodName().equals("assertionOnOne"));
                });
        assertThat(SEEN).containsExactly("freed by 2");
    }

    @Test
    void anExceptionNamesItsPe() {
        assertThat(failureOf("checkedException"))
                .hasMessage("PE 1 of 2 threw java.io.IOException: disk full")
                .hasCauseInstanceOf(IOException.class);
    }

    @Test
    void aFailedAssumptionSkipsTheTest() {
        assertThat(failureOf("assumption")).isInstanceOf(TestAbortedException.class);
    }

    @Test
    void aHangEndsWithWhereEachPeWaits() {
        assertThat(failureOf("hang").getMessage())
                .contains("did not end within 3000 ms", "raise the timeout")
                .containsPattern("0 .*barrierAll.* at ShmemTestTest.java:\\d+")
                .containsPattern("1 .* at ShmemTestTest.java:\\d+");
    }

    @Test
    void theOrderCheckFindsAMissingFenceAndNamesItsSeed() {
        assertThat(failureOf("missingFence")).hasMessageContainingAll("PE 1 of 2: expected: <1>", "seed = 7.");
        assertThat(failureOf("failsUnderAnySeed").getMessage())
                .matches("PE 0 of 1\nOrdering was checked with seed = \\d+\\.");
    }

    @Test
    void mistakesInTheAnnotationAreNamed() {
        assertThat(failureOf("noSizes")).hasMessageContaining("pes = []");
        assertThat(failureOf("noValue")).hasMessageContaining("\"memheap.size\". Write it as key=value");
        assertThat(failureOf("unknownKey"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("memheap.sise", "memheap.size");
        assertThat(run(EarlyShmem.class, "test").get("2 PEs").getThrowable().orElseThrow())
                .hasMessageContaining("prepare runs once, outside the job");
    }

    @TestFactory
    Stream<DynamicTest> aDebuggerLiftsTheDeadline() {
        String agent = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:0";
        return ChildSuite.results(Command.of(ChildSuite.java(UnderDebugger.class, agent, "-XX:TieredStopAtLevel=1")));
    }

    private static Throwable failureOf(String sample) {
        return run(Samples.class, sample).values().stream()
                .flatMap(result -> result.getThrowable().stream())
                .findFirst()
                .orElseThrow(() -> new AssertionError(sample + " passed"));
    }

    private static Map<String, TestExecutionResult> run(Class<?> samples, String name) {
        Method method = Arrays.stream(samples.getDeclaredMethods())
                .filter(each -> each.getName().equals(name))
                .findFirst()
                .orElseThrow();
        Map<String, TestExecutionResult> results = new LinkedHashMap<>();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(selectMethod(samples, method))
                                .build(),
                        new TestExecutionListener() {
                            @Override
                            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                                results.put(test.getDisplayName(), result);
                            }
                        });
        return results;
    }
}
