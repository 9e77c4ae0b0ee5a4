package io.jshmem.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opentest4j.TestAbortedException;

@Tag("slow")
class BrokenComponentsTest {
    private static final List<String> FRAMEWORKS = List.of("spml", "smsc", "sshmem", "memheap", "bootstrap");
    private static final Duration PATIENT = Duration.ofSeconds(60);

    /** Two of them break ALL-2 on purpose. */
    @TestFactory
    Stream<DynamicTest> withoutTheirFaultsTheyPass() {
        return FRAMEWORKS.stream()
                .flatMap(framework -> tests(framework, "none", PATIENT)
                        .filter(test -> !(List.of("smsc", "bootstrap").contains(framework) && is(test, "ALL-2"))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spml      | keeps-source    | SPML-1      | after a write of 1 bytes
            spml      | skips-bounds    | SPML-5      | AccessRefusedException
            spml      | bounds-overflow | SPML-5      | offset 9223372036854775804
            spml      | skips-rights    | SPML-6      | a read-only window
            spml      | zero-extends    | SPML-7      | of 4 bytes
            spml      | loses-updates   | SPML-9      | the additions that reached
            spml      | ignores-fence   | SPML-10     | fence
            spml      | ignores-fence   | SPML-11     | the arrival of the signal
            spml      | trusts-keys     | SPML-14     | a key cut from 8 to 0 bytes
            spml      | tiny-parcels      | SPML-16   | maxBytes() is 1024
            spml      | keeps-parcel      | SPML-16   | is not a parcel that was sent
            spml      | repeats-parcel    | SPML-16   | the number of parcels
            spml      | garbles-when-full | SPML-17   | is not a parcel that was sent
            spml      | one-parcel        | SPML-18   | refused parcel 2
            spml      | keeps-registered  | SPML-19   | which was then cleared
            spml      | keeps-put-address | SPML-20   | read its source after the arena was closed
            spml      | keeps-get-address | SPML-20   | wrote after its arena was closed
            spml      | never-closes      | SPML-21   | keep their memory
            spml      | leaks-native      | SPML-21   | keep their memory
            spml      | never-wakes       | SPML-22   | never called Waiter.wake
            spml      | hides-failed-put  | SPML-23   | a put that failed without saying so
            spml      | hides-failed-get  | SPML-23   | a get that failed without saying so
            smsc      | drops-tail      | SMSC-2      | a read of 1 bytes
            smsc      | skips-bounds    | SMSC-3      | AccessRefusedException
            smsc      | skips-rights    | SMSC-4      | a read-only window
            sshmem    | dirty           | SSHMEM-1    | first byte not zero
            sshmem    | commit-clears   | SSHMEM-3    | commit(1, 1)
            sshmem    | stays-open      | SSHMEM-5    | arena open
            memheap   | misaligns       | MEMHEAP-1   | misalignment
            memheap   | overlaps        | MEMHEAP-2   | ] overlaps Block[
            memheap   | differs-by-pe   | MEMHEAP-3   | beside those of PE 0
            memheap   | never-reuses    | MEMHEAP-4   | after undone requests
            memheap   | never-reuses    | MEMHEAP-5   | in an emptied segment
            memheap   | frees-anything  | MEMHEAP-7   | free(
            memheap   | unusable        | ALL-3       | no such device
            smsc      | none            | ALL-2       | no reference.conf sets jshmem.smsc.faulty.priority
            bootstrap | none            | ALL-2       | no comment stands above jshmem.bootstrap.faulty.priority
            bootstrap | counts-from-one | BOOTSTRAP-1 | rank 1
            bootstrap | cuts            | BOOTSTRAP-2 | size.65537
            bootstrap | folds-case      | BOOTSTRAP-3 | the value k
            """)
    void aFaultBreaksItsRule(String framework, String fault, String rule, String evidence) {
        try (Stream<DynamicTest> tests = tests(framework, fault, PATIENT)) {
            assertThatThrownBy(find(tests.toList(), rule).getExecutable()::execute)
                    .isInstanceOf(AssertionError.class)
                    .hasMessageStartingWith(rule + " ")
                    .satisfies(failure -> assertThat(failure.getMessage().split("Broken with", 2)[1])
                            .contains(evidence));
        }
    }

    @Test
    void aHangEndsWithWhatEachPeWaitsForAndTheNextRuleGetsANewJob() throws Throwable {
        try (Stream<DynamicTest> stream = tests("spml", "needs-quiet", Duration.ofSeconds(2))) {
            List<DynamicTest> tests = stream.toList();
            assertThatThrownBy(find(tests, "SPML-12").getExecutable()::execute)
                    .hasMessageContainingAll(
                            "no end within 2000 ms", "PE 0 waits for a put of 8 bytes", "PE 1 waits for the other PEs");
            find(tests, "SPML-14").getExecutable().execute();
        }
    }

    @Test
    void parcelsThatNeedProgressNeverArrive() {
        try (Stream<DynamicTest> tests = tests("spml", "needs-progress", Duration.ofSeconds(2))) {
            assertThatThrownBy(find(tests.toList(), "SPML-18").getExecutable()::execute)
                    .hasMessageContaining("waits for 2 parcels to arrive with no further call");
        }
    }

    @Test
    void aModuleThatCannotStartFailsOnceAndSkipsTheRest() {
        try (Stream<DynamicTest> stream = tests("memheap", "unusable", PATIENT)) {
            List<DynamicTest> tests = stream.toList();
            assertThatThrownBy(find(tests, "ALL-3").getExecutable()::execute).isInstanceOf(AssertionError.class);
            assertThatThrownBy(find(tests, "MEMHEAP-1").getExecutable()::execute)
                    .isInstanceOf(TestAbortedException.class);
        }
    }

    @Test
    void theManualListsEveryRuleInItsOwnWords() throws IOException {
        String manual = Files.readString(Checkout.root().resolve("docs/components.md"));
        assertThat(FRAMEWORKS.stream()
                        .flatMap(framework -> tests(framework, "none", PATIENT))
                        .map(test -> "| " + test.getDisplayName().replaceFirst(" ", " | ") + " |"))
                .allMatch(manual.replace("`", "")::contains);
    }

    private static Stream<DynamicTest> tests(String framework, String fault, Duration deadline) {
        int pes = framework.equals("bootstrap") ? 1 : 2;
        return Suites.of(framework).tests(new Setup(Map.of(framework + ".faulty.fault", fault), pes, deadline));
    }

    private static DynamicTest find(List<DynamicTest> tests, String rule) {
        return tests.stream().filter(test -> is(test, rule)).findFirst().orElseThrow();
    }

    private static boolean is(DynamicTest test, String rule) {
        return test.getDisplayName().startsWith(rule + " ");
    }
}
