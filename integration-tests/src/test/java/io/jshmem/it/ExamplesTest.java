package io.jshmem.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Program;
import io.jshmem.Shmem;
import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The examples as a newcomer runs them. Each checks itself, and these tests check the answer that it prints. */
@Tag("slow")
@Isolated
class ExamplesTest {
    @Test
    void hello() {
        assertThat(run(4, "Hello").lines())
                .containsExactlyInAnyOrder(
                        "Hello from PE 0 of 4, greeted by PE 3",
                        "Hello from PE 1 of 4, greeted by PE 0",
                        "Hello from PE 2 of 4, greeted by PE 1",
                        "Hello from PE 3 of 4, greeted by PE 2");
    }

    @Test
    void gups() {
        assertThat(run(4, "Gups")).contains("4194304 updates", serialGupsChecksum(20));
    }

    @Test
    void nasEp() {
        assertThat(run(3, "NasEp")).contains("Verified: class S, sx = -3247.83465", "sy = -6958.40707");
    }

    @Test
    void nasCg() {
        assertThat(run(3, "NasCg", "A")).contains("Verified: zeta is 17.130235054\n");
    }

    @Test
    void stencil() {
        assertThat(run(3, "Stencil", 200, 15)).contains("Verified: the mean of the interior is 30.0\n");
    }

    @Test
    void bucketSort() {
        assertThat(run(3, "BucketSort", 50_000)).contains("150000 keys sorted", "Verified");
    }

    /** The graph does not depend on the number of PEs, so neither does the root's component. */
    @Test
    void bfs() throws Exception {
        String alone = runThreads(1, "Bfs", 12).lines().toList().getLast();
        assertThat(alone).matches("Verified: a breadth-first tree of 3\\d{3} vertices");
        assertThat(run(3, "Bfs", 12)).contains("million edges a second", alone);
        assertThat(runThreads(7, "Bfs", 1)).contains("Verified");
    }

    @Test
    void triangles() throws Exception {
        assertThat(run(3, "Triangles", 2000)).contains("Verified: 380000 triangles");
        assertThat(runThreads(7, "Triangles", 61)).contains("Verified: 11590 triangles");
    }

    @Test
    void producerConsumer() {
        assertThat(run(3, "ProducerConsumer")).contains("Verified: 2000 messages");
    }

    @Test
    void mappedFile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("two words.txt"), "a line\n".repeat(500_001));
        assertThat(run(2, "MappedFile", file)).contains("Verified: 3500007 bytes and 500001 newlines");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 7})
    void theSameSourcesRunWithThreadsAsPes(int pes, @TempDir Path folder) throws Exception {
        assertThat(runThreads(pes, "Hello").lines()).hasSize(pes).allMatch(line -> line.startsWith("Hello from PE"));
        assertThat(runThreads(pes, "Gups", 12)).contains(serialGupsChecksum(12));
        // The smallest problems leave some PEs with nothing.
        assertThat(runThreads(pes, "Gups", 1)).contains(serialGupsChecksum(1));
        assertThat(runThreads(pes, "Stencil", 14, 3)).contains("is 6.0\n");
        assertThat(runThreads(pes, "BucketSort", 1)).contains(pes + " keys sorted", "Verified");
        assertThat(runThreads(pes, "MappedFile", Files.createFile(folder.resolve("empty"))))
                .contains("Verified: 0 bytes");
    }

    private static String run(int pes, String example, Object... arguments) {
        Command.Result result = Jshmem.command("run", "-n", pes, Jshmem.QUICK, "examples/" + example + ".java")
                .with(arguments)
                .in(Checkout.root())
                .run()
                .succeeded();
        assertThat(result.err()).as("a good run prints no warning").isEmpty();
        return result.out();
    }

    /** By reflection, since a class outside any package cannot be imported. */
    private static String runThreads(int pes, String example, Object... arguments) throws Exception {
        Program program = (Program) Class.forName(example).getConstructors()[0].newInstance(arguments);
        PrintStream original = System.out;
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        System.setOut(new PrintStream(output, true, StandardCharsets.UTF_8));
        try {
            Shmem.runThreads(pes, program);
        } finally {
            System.setOut(original);
        }
        return output.toString(StandardCharsets.UTF_8);
    }

    /** RandomAccess as the HPC Challenge defines it, on one thread and one array. */
    private static String serialGupsChecksum(int log2Words) {
        long[] table = LongStream.range(0, 1 << log2Words).toArray();
        long random = 1;
        for (int i = 0; i < 4 * table.length; i++) {
            random = (random << 1) ^ ((random >> 63) & 7);
            table[(int) random & (table.length - 1)] ^= random;
        }
        long checksum = 0;
        for (int i = 0; i < table.length; i++) {
            checksum += table[i] * (2L * i + 1);
        }
        return String.format(Locale.ROOT, "checksum %016x", checksum);
    }
}
