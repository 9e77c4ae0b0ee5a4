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
                List.of("poll.h", "sys/eventfd.h", "unistd.h"),
                Map.<String, Number>of(
                        "sizeof(struct pollfd)",
                        WakeableWait.POLLFD_BYTES,
                        "offsetof(struct pollfd, events)",
                        WakeableWait.EVENTS,
                        "offsetof(struct pollfd, revents)",
                        WakeableWait.RETURNED_EVENTS,
                        "EFD_CLOEXEC",
                        WakeableWait.EFD_CLOEXEC,
                        "EFD_NONBLOCK",
                        WakeableWait.EFD_NONBLOCK,
                        "POLLIN",
                        WakeableWait.POLLIN,
                        "_SC_PHYS_PAGES",
                        PhysicalMemory.SC_PHYS_PAGES));
    }

    @Test
    void aWakeUpEndsOneWaitAndIsNoEvent() {
        WakeableWait wait = new WakeableWait();
        wait.wake();
        long start = System.nanoTime();
        assertThat(wait.await(-1, 60_000)).isFalse();
        long woken = System.nanoTime();
        assertThat(wait.await(-1, 20)).isFalse();
        assertThat(woken - start).isLessThan(30_000_000_000L);
        assertThat(System.nanoTime() - woken).isGreaterThan(15_000_000);
        wait.close();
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
