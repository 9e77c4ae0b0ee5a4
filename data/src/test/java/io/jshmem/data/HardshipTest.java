package io.jshmem.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Shmem;
import io.jshmem.Team;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs in a JVM of their own, which is killed, or short of disk or of memory. */
@Tag("slow")
class HardshipTest {
    private static final int LENGTH = 3000;

    @TempDir
    Path folder;

    /** A killed job is one that stops between two system calls, so the random delays spread the kills over those. */
    @Test
    void aJobKilledAnywhereInSaveRestoresAWholeStep() throws Exception {
        Random random = new Random(1);
        int killedMidway = 0;
        for (int kill = 0; kill < (killedMidway < 3 ? 24 : 8); kill++) {
            Process job = new ProcessBuilder(java("save", folder.toString()))
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            List<String> saved = new ArrayList<>();
            try (BufferedReader out = job.inputReader()) {
                for (int i = 0; i < 3 + kill % 2; i++) {
                    saved.add(out.readLine());
                }
                LockSupport.parkNanos(random.nextLong(30_000_000));
                // Process.destroyForcibly would also close the pipe, with lines still in it.
                job.toHandle().destroyForcibly();
                assertThat(job.waitFor()).isEqualTo(137);
                out.lines().forEach(saved::add);
            } finally {
                job.destroyForcibly();
            }
            killedMidway += Stream.of(folder.toFile().list()).anyMatch(name -> name.startsWith(".")) ? 1 : 0;
            int reported = Integer.parseInt(saved.getLast());
            Shmem.runThreads(1 + kill % 4, shmem -> {
                CheckpointTest.State state = new CheckpointTest.State(shmem.world(), folder, LENGTH);
                long step = state.checkpoint.restore().orElseThrow();
                int mark = (int) state.time[0];
                assertThat(mark).isBetween(reported, reported + 1);
                assertThat(step).isEqualTo(mark / 2);
                state.assertMarked(mark);
            });
        }
        assertThat(killedMidway).isPositive();
        Shmem.runThreads(2, shmem -> Checkpoint.in(shmem.world(), folder).save(1 << 30));
        assertThat(folder.toFile().list()).hasSize(2).allMatch(name -> name.startsWith("step-"));
    }

    @Test
    void aFullDiskLeavesTheEarlierStepAndTheOldText() {
        Needs.namespaces();
        String mount = "mount -t tmpfs -o size=1m tmpfs \"$0\" && exec \"$@\"";
        Command.of("unshare", "--map-root-user", "--mount", "sh", "-c", mount, folder, java("fill", folder.toString()))
                .run()
                .succeeded();
    }

    @Test
    void aFileTenTimesTheHeapIsCountedAndAnEndlessLineRefused() throws IOException {
        Path file = folder.resolve("large.txt");
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("key text\n");
            for (int i = 0; i < 3_200_000; i++) {
                out.write(i % 100_000 + " " + "x".repeat(100) + "\n");
            }
        }
        assertThat(Command.of(java("count", file.toString(), "-Xmx32m"))
                        .run()
                        .succeeded()
                        .out())
                .isEqualTo("100000 keys of 32\n");

        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("a,b\n1,\"");
            for (int i = 0; i < 256; i++) {
                out.write("x".repeat(1 << 20));
            }
        }
        assertThat(Command.of(java("rows", file.toString(), "-Xmx32m")).run().err())
                .contains("line 2: a quote never closes within 64 MiB");
        assertThat(Command.of(java("count", file.toString(), "-Xmx1g")).run().err())
                .contains("a line of more than 256 MiB");
    }

    private static List<String> java(String scene, String path, String... options) {
        List<String> words = new ArrayList<>(Checkout.java(
                HardshipTest.class,
                Stream.concat(Stream.of("-XX:TieredStopAtLevel=1"), Stream.of(options))
                        .toArray(String[]::new)));
        words.addAll(List.of(scene, path));
        return words;
    }

    public static void main(String[] args) {
        Path path = Path.of(args[1]);
        Shmem.runThreads(2, shmem -> {
            switch (args[0]) {
                case "save" -> saveOnAndOn(shmem.world(), path);
                case "fill" -> fill(shmem.world(), path);
                case "rows" -> CsvFiles.of(path).rows(shmem.world(), "a").forEach(IO::println);
                default -> count(shmem.world(), path);
            }
        });
    }

    /** Each step is saved twice, so that half of the saves replace one. */
    private static void saveOnAndOn(Team team, Path folder) {
        CheckpointTest.State state = new CheckpointTest.State(team, folder, LENGTH);
        state.checkpoint.restore();
        for (int i = 0; i < 10_000; i++) {
            int mark = (int) state.time[0] + 1;
            state.mark(mark).checkpoint.save(mark / 2);
            if (team.myPe() == 0) {
                System.out.println(mark);
            }
        }
    }

    private static void fill(Team team, Path folder) {
        CheckpointTest.State small = new CheckpointTest.State(team, folder, LENGTH);
        small.mark(1).checkpoint.save(1);
        Path text = folder.resolve("text");
        TextFiles.write(team, text, Stream.of("old"));
        for (int step = 1; step <= 2; step++) {
            int number = step;
            assertThatThrownBy(() -> new CheckpointTest.State(team, folder, 100_000).checkpoint.save(number))
                    .hasMessageContaining("No space left");
        }
        assertThatThrownBy(() -> TextFiles.write(team, text, Collections.nCopies(200_000, "new").stream()))
                .hasMessageContaining("No space left");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("step-1", "text");
        assertThat(text).hasContent("old\nold\n");
        assertThat(small.mark(0).checkpoint.restore()).hasValue(1);
        small.assertMarked(1);
    }

    /** With so small a heap, the map also sends many times before its drain. */
    private static void count(Team team, Path file) {
        DistributedMap<Integer, Integer> counts =
                DistributedMap.create(team, Integer.class, Integer.class, Integer::sum);
        TextFiles.of(file)
                .skipHeader(1)
                .lines(team)
                .forEach(line -> counts.put(Integer.parseInt(line, 0, line.indexOf(' '), 10), 1));
        long chars = TextFiles.of(file)
                .lines(team)
                .parallel()
                .mapToLong(String::length)
                .sum();
        assertThat(chars).isGreaterThan(150_000_000);
        long keys = counts.size();
        int fewest = counts.top(1, Map.Entry.comparingByValue()).getFirst().getValue();
        if (team.myPe() == 0) {
            System.out.println(keys + " keys of " + fewest);
        }
    }
}
