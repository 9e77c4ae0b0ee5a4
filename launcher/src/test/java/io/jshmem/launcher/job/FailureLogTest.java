package io.jshmem.launcher.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.runtime.control.Message.Blame;
import io.jshmem.runtime.control.Message.Threw;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailureLogTest {
    private final FailureLog failures = new FailureLog();

    @Test
    void aComplaintThatOvertakesItsCauseIsNotTheCause() {
        failures.threw(0, threw(Blame.PEER, "PeerFailed"));
        failures.add(0, "exited with status 1", 1);
        assertThat(failures.report()).contains("PeerFailed: trace");

        failures.add(2, "killed", 137);

        assertThat(failures.report()).matches("PE 2 on \\S+ failed: killed");
        assertThat(failures.cause().status()).isEqualTo(137);
    }

    @Test
    void aProgramThatCatchesItsExceptionChoosesTheStatus() {
        failures.threw(1, threw(Blame.PROGRAM, "Mine"));
        failures.add(1, "exited with status 9", 9);

        assertThat(failures.report()).endsWith("failed: Mine: trace");
        assertThat(failures.cause().status()).isEqualTo(9);
    }

    @Test
    void otherPesOwnExceptionsGetALineForEachClass() {
        failures.threw(4, threw(Blame.PROGRAM, "Mismatch"));
        List.of(2, 0, 1, 6).forEach(pe -> failures.threw(pe, threw(Blame.PROGRAM, "Mismatch")));
        failures.threw(3, threw(Blame.PROGRAM, "BadArgument"));
        failures.threw(5, threw(Blame.PEER, "PeerFailed"));

        assertThat(failures.report().lines().skip(1))
                .containsExactly(
                        "jshmem: PEs 0-2,6 also threw an exception of that class",
                        "jshmem: PE 3 also threw BadArgument: summary");
    }

    private static Threw threw(Blame blame, String type) {
        return new Threw(blame, type, type + ": summary", type + ": trace");
    }
}
