package io.jshmem.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Cmp;
import io.jshmem.ConfigurationException;
import io.jshmem.GlobalLock;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The hang table, the profile and the flight recorder's events. */
@Tag("slow")
class DiagnosticsTest {
    @TempDir
    Path folder;

    @Test
    void aHangEndsWithWhatEachPeWaitsFor() {
        Shmem.Builder job = Shmem.builder().set("bootstrap.threads.timeout", "3s");
        assertThatThrownBy(() -> job.runThreads(5, shmem -> {
                    SymmetricLongs words = shmem.allocateLongs(4);
                    GlobalLock lock = shmem.newLock();
                    if (shmem.myPe() == 4) {
                        lock.lock();
                    }
                    shmem.barrierAll();
                    switch (shmem.myPe()) {
                        case 0, 1 -> shmem.barrierAll();
                        case 2, 3 -> lock.lock();
                        default -> {
                            words.set(2, 6);
                            words.waitUntil(2, Cmp.GE, 7);
                        }
                    }
                }))
                .hasMessageContainingAll(
                        "0-1  barrierAll() on team world",
                        "2-3  lock #2, held by PE 4",
                        "4    element 2 of Longs#1[0..4) GE 7 (it is 6)");
    }

    @Test
    void theProfileCountsTrafficAndKeepsTextAsText() throws IOException {
        Path page = folder.resolve("report.html");
        String command = System.getProperty("sun.java.command");
        System.setProperty("sun.java.command", "</script><b>");
        try {
            Shmem.builder().set("runtime.profile", page.toString()).runThreads(2, shmem -> {
                SymmetricLongs words = shmem.allocateLongs(100);
                if (shmem.myPe() == 0) {
                    words.on(1).put(0, new long[100]);
                    words.on(1).add(0, 1);
                } else {
                    words.waitUntil(0, Cmp.EQ, 1);
                    words.on(0).get(3);
                }
            });
        } finally {
            System.setProperty("sun.java.command", command);
        }
        assertThat(Files.readString(page))
                .contains("\"bytes\":[[0, 808], [8, 0]]", "\"operations\":[[0, 2], [1, 0]]", "{\"sm\":4}")
                .contains("\\u003c\\u002fscript\\u003e")
                .doesNotContain("<b>", "http");
    }

    @Test
    void aProfileThatCannotBeWrittenIsRefusedAtTheStart() {
        Shmem.Builder job = Shmem.builder().set("runtime.profile", folder + "/missing/report.html");
        assertThatThrownBy(() -> job.runThreads(2, _ -> {}))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("missing/report.html");
    }

    @Test
    void collectivesLongWaitsAndGrowthAreRecorded() throws IOException {
        Path file = folder.resolve("job.jfr");
        try (Recording recording = new Recording()) {
            recording.start();
            Shmem.builder().set("memheap.size", "1M").runThreads(2, shmem -> {
                shmem.allocateBytes(3 << 20);
                Thread.sleep(300L * shmem.myPe());
                shmem.barrierAll();
            });
            recording.dump(file);
        }
        List<RecordedEvent> events = RecordingFile.readAllEvents(file);
        assertThat(named(events, "Collective"))
                .extracting(event -> event.getInt("pe") + " " + event.getString("call"))
                .contains("0 barrierAll()", "1 allocateBytes(3145728)");
        assertThat(named(events, "LongWait"))
                .anyMatch(event -> event.getString("cause").equals("COLLECTIVE"));
        assertThat(named(events, "HeapGrowth"))
                .extracting(event -> event.getLong("request"))
                .containsExactly(3L << 20, 3L << 20);
    }

    private static List<RecordedEvent> named(List<RecordedEvent> events, String name) {
        return events.stream()
                .filter(event -> event.getEventType().getName().equals("io.jshmem." + name))
                .toList();
    }

    @Test
    void theProfileNamesTheLineWhoseGetsWaitForTheNetwork(@TempDir Path folder) throws IOException {
        Path page = folder.resolve("profile.html");
        Shmem.builder()
                .set("runtime.profile", page.toString())
                .set("spml", "counting")
                .set("spml.counting.messenger", "true")
                .set("spml.counting.get-delay", "2ms")
                .runThreads(2, shmem -> {
                    SymmetricLongs table = shmem.allocateLongs(1);
                    for (int i = 0; i < 500 && shmem.myPe() == 1; i++) {
                        table.on(0).get(0);
                    }
                });
        String text = Pattern.compile("\\\\u([0-9a-f]{4})")
                .matcher(Files.readString(page))
                .replaceAll(
                        escape -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
        assertThat(text)
                .containsPattern("PE 1 spent \\d+% of its time in 500 .* at DiagnosticsTest.java:\\d+. Use getNbi");
        assertThat(text).doesNotContain("PE 0 spent");
    }
}
