package io.jshmem.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the code in {@code docs/data.md}. */
@Tag("slow")
class DataPageTest {
    @TempDir
    Path folder;

    @Test
    void theGroupByRunsAsItStands() throws IOException {
        Path sales = Files.writeString(folder.resolve("sales.csv"), "Price;Country\n0.1;Peru\n7;Chad\n0.2;Peru\n");
        assertThat(run(codeBlocks().getFirst(), sales)).isEqualTo("Chad=7\nPeru=0.3\n");
    }

    @Test
    void theFragmentsRunAndTheirAssertionsHold() throws IOException {
        String fragments = codeBlocks().stream().skip(1).collect(Collectors.joining("}\n{", "{", "}"));
        String program = """
                import io.jshmem.*;
                import io.jshmem.data.*;
                void main(String[] args) {
                    Path folder = Path.of(args[0]);
                    Shmem.runThreads(3, shmem -> {
                        Team team = shmem.world();
                        int me = team.myPe();
                        FRAGMENTS
                        if (me == 0) IO.println("done");
                    });
                }
                """;
        assertThat(run(program.replace("FRAGMENTS", fragments), folder)).isEqualTo("done\n");
    }

    private String run(String program, Path argument) throws IOException {
        Path source = Files.writeString(folder.resolve("Page.java"), program);
        List<String> java = Checkout.java(DataPageTest.class, "-ea", "-XX:TieredStopAtLevel=1");
        // The source file takes the place of the main class.
        return Command.of(java.subList(0, java.size() - 1), source, argument)
                .run()
                .succeeded()
                .out();
    }

    private static List<String> codeBlocks() throws IOException {
        return Pattern.compile("(?s)```java\n(.*?)```")
                .matcher(Files.readString(Checkout.root().resolve("docs/data.md")))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
