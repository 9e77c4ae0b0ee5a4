package io.jshmem.it.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.it.launch.Everyday;
import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command.Result;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code jshmem run} offers, under other launchers. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class ExecTest {
    @ParameterizedTest
    @EnumSource
    void eachPeKnowsItsNumberAndTheOrderCheckHasOneSeed(Starter starter) {
        // The shell stays between the launcher and the PE, as a wrapper script does.
        Result job = starter.run(
                        2,
                        List.of("sh", "-c", "\"$@\"; exit $?", "sh"),
                        Jshmem.exec(Everyday.class, "-J-Dlog=pe-{pe}", "--check-ordering"),
                        "who")
                .succeeded();

        assertThat(job.out()).contains("I am 0 of 2, property 0, log pe-0", "I am 1 of 2, property 1, log pe-1");
        assertThat(job.err()).containsOnlyOnce("checking ordering with seed");
    }

    @ParameterizedTest
    @EnumSource(names = "MPIRUN")
    void aTimeoutSaysWhatEachPeWaitsFor(Starter starter) {
        Result job = starter.run(2, Jshmem.exec(Everyday.class, "--timeout", "9s"), "stuck");

        assertThat(job.err())
                .contains("jshmem: PE 0 ran into the --timeout of 9 s, and waits for nothing: it is outside")
                .containsPattern("PE 1 ran into the --timeout of 9 s, and waits for barrierAll.* at Everyday.java")
                .doesNotContain("failed:");
        assertThat(job.status()).as("%s", job).isEqualTo(124);
    }

    @Test
    @Tag("full")
    void soDoesATimeoutUnderMpiexec() {
        aTimeoutSaysWhatEachPeWaitsFor(Starter.MPIEXEC);
    }

    @ParameterizedTest
    @EnumSource
    void aProgramThatAPeStartsIsAJobOfItsOwn(Starter starter) {
        Result job = starter.run(
                        2,
                        Checkout.java(Everyday.class, Checkout.QUICK_JIT),
                        "child",
                        Jshmem.exec(Everyday.class),
                        "who")
                .succeeded();

        assertThat(job.out()).contains("I am 0 of 1, property 0", "child's status 0");
    }

    @Test
    void soIsOneThatAPeStartsBeforeItJoins() {
        Result job = Starter.MPIRUN
                .run(
                        2,
                        Jshmem.exec(Everyday.class),
                        "early-child",
                        Checkout.java(Everyday.class, Checkout.QUICK_JIT),
                        "who")
                .succeeded();

        assertThat(job.out().lines().filter(line -> line.startsWith("I am")).map(line -> line.substring(5, 11)))
                .containsExactlyInAnyOrder("0 of 1", "0 of 1", "0 of 2", "1 of 2");
    }
}
