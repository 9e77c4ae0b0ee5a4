package io.jshmem.examples;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Shmem;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the guide's code, and the names in the porting tables, against the API. */
@Tag("slow")
class GuideTest {
    @TempDir
    Path folder;

    @Test
    void theFirstProgramRunsAsItStands() throws IOException {
        assertThat(run(codeBlocks().getFirst())).isEqualTo("sum = 1\n");
    }

    @Test
    void theFragmentsRunAndTheirAssertionsHold() throws IOException {
        List<String> fragments = codeBlocks().stream().skip(1).toList();
        assertThat(fragments).isNotEmpty();
        List<String> lines = fragments.stream()
                .flatMap(fragment -> ("{\n" + fragment + "}").lines())
                .toList();
        String imports =
                lines.stream().filter(line -> line.startsWith("import ")).collect(joining("\n"));
        String body = lines.stream().filter(line -> !line.startsWith("import ")).collect(joining("\n"));

        String program = """
                import io.jshmem.*;
                %s
                void main() {
                    Shmem.runThreads(3, shmem -> {
                        int me = shmem.myPe(), pes = shmem.nPes(), next = (me + 1) %% pes;
                        %s
                        if (me == 0) IO.println("done");
                    });
                }
                """.formatted(imports, body);

        assertThat(run(program)).isEqualTo("done\n");
    }

    @Test
    void everyCallInThePortingTablesExists() throws IOException {
        Set<String> methods = Stream.of(
                        "Shmem",
                        "SymmetricLongs",
                        "RemoteLongs",
                        "Team",
                        "Mailbox",
                        "Service",
                        "Values",
                        "Context",
                        "GlobalLock",
                        "Window",
                        "Signal",
                        "Stride",
                        "data.BlockGrid",
                        "data.Halo",
                        "data.Redistribution")
                .flatMap(type -> Stream.of(apiType(type).getMethods()))
                .map(Method::getName)
                .collect(toSet());

        assertThat(matches("porting.md", "\\.(\\w+)\\(")).isNotEmpty().isSubsetOf(methods);
    }

    private String run(String program) throws IOException {
        Path source = Files.writeString(folder.resolve("Guide.java"), program);
        List<String> java = Checkout.java(GuideTest.class, "-ea", "-XX:TieredStopAtLevel=1");
        // The source file takes the place of the main class.
        return Command.of(java.subList(0, java.size() - 1), source)
                .run()
                .succeeded()
                .out();
    }

    private static Class<?> apiType(String name) {
        return Class.forName(Shmem.class.getModule(), "io.jshmem." + name);
    }

    private static List<String> codeBlocks() throws IOException {
        return matches("guide.md", "(?s)```java\n(.*?)```");
    }

    private static List<String> matches(String page, String pattern) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(Checkout.root().resolve("docs").resolve(page)))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
