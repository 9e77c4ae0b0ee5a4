package io.jshmem.os;

import static org.assertj.core.api.Assertions.assertThatIOException;

import io.jshmem.testing.CProbe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ProcessesTest {
    @Test
    void theConstantsAreTheHeaders(@TempDir Path scratch) throws IOException {
        CProbe.assertMatches(
                scratch,
                List.of("signal.h", "sys/prctl.h"),
                Map.of("PR_SET_PDEATHSIG", Processes.PR_SET_PDEATHSIG, "SIGCONT", Processes.SIGCONT));
    }

    @Test
    void aProgramThatIsMissingIsNamed(@TempDir Path scratch) {
        String missing = scratch.resolve("missing").toString();

        assertThatIOException()
                .isThrownBy(() -> Processes.exec(List.of(missing), Map.of()))
                .withMessageContainingAll(missing, "errno 2");
    }
}
