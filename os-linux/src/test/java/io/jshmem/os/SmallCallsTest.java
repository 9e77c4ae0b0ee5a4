package io.jshmem.os;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.testing.CProbe;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class SmallCallsTest {
    @Test
    void constantsMatchTheHeaders(@TempDir Path scratch) throws IOException {
        CProbe.assertMatches(
                scratch,
                List.of("poll.h", "unistd.h"),
                Map.<String, Number>of(
                        "sizeof(struct pollfd)", Poll.POLLFD.byteSize(),
                        "offsetof(struct pollfd, events)", Poll.EVENTS,
                        "POLLIN", Poll.POLLIN,
                        "_SC_PHYS_PAGES", PhysicalMemory.SC_PHYS_PAGES));
    }

    @Test
    void printedTextIsCapturedUpToTheLimit() {
        LibcFunction fputs = LibcFunction.returningInt("fputs");
        try (Arena arena = Arena.ofConfined()) {
            long text = arena.allocateFrom("two words").address();
            assertThat(PrintedText.capture(64, file -> fputs.call(text, file))).isEqualTo("two words");
            assertThat(PrintedText.capture(4, file -> fputs.call(text, file))).isIn("two", "two ");
        }
    }
}
