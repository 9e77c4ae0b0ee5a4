package io.jshmem.data;

import static io.jshmem.data.Teams.failsOn;
import static io.jshmem.data.Teams.onTeams;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Shmem;
import io.jshmem.Team;
import io.jshmem.data.store.Draft;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextWriteTest {
    @TempDir
    Path folder;

    private static void write(Path file) {
        Shmem.runThreads(
                3,
                shmem -> TextFiles.write(
                        shmem.world(), file, shmem.myPe() == 1 ? Stream.of() : Stream.of("" + shmem.myPe())));
    }

    @Test
    void writeJoinsTheMembersLinesAndMayReplaceItsOwnInput() throws IOException {
        Path file = folder.resolve("out.txt");
        Path link = Files.createSymbolicLink(folder.resolve("link"), Files.createFile(file));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        IntFunction<Stream<String>> linesOf =
                pe -> IntStream.range(0, pe == 1 ? 0 : 20_000).mapToObj(i -> pe + "😀" + i);
        onTeams(team -> {
            AtomicInteger closed = new AtomicInteger();
            TextFiles.write(team, link, linesOf.apply(team.myPe()).onClose(closed::incrementAndGet));
            assertThat(closed).hasValue(1);
            TextFiles.write(team, file, TextFiles.of(file).lines(team).map(line -> line + "!"));
            assertThat(Files.readString(file))
                    .isEqualTo(IntStream.range(0, team.nPes())
                            .boxed()
                            .flatMap(linesOf::apply)
                            .collect(Collectors.joining("!\n", "", "!\n")));
        });
        assertThat(link).isSymbolicLink();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("out.txt", "link");
    }

    @Test
    void aFailedWriteKeepsTheOldFileAndLeavesNothing() throws IOException {
        Path file = Files.writeString(folder.resolve("out.txt"), "old");
        Shmem.runThreads(3, shmem -> {
            Team team = shmem.world();
            int me = team.myPe();
            failsOn(
                    2,
                    team,
                    ArithmeticException.class,
                    "zero",
                    () -> TextFiles.write(team, file, Stream.of(me).map(n -> "" + 1 / (2 - n))));
            failsOn(
                    0,
                    team,
                    IllegalArgumentException.class,
                    "surrogate",
                    () -> TextFiles.write(team, file, Stream.of(me == 0 ? "\ud800" : "")));
            failsOn(
                    1,
                    team,
                    NullPointerException.class,
                    "lines",
                    () -> TextFiles.write(team, file, me == 1 ? null : Stream.of()));
            failsOn(-1, team, null, "out1", () -> TextFiles.write(team, folder.resolve("out" + me), Stream.of()));
            assertThatThrownBy(() -> TextFiles.write(team, folder.resolve("no/out"), Stream.of()))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageContaining("no folder");
        });
        assertThat(file).hasContent("old");
        assertThat(folder.toFile().list()).containsExactly("out.txt");
    }

    @Test
    void aNameThatEndsInGzIsCompressed() {
        Needs.program("gzip", "gzip");
        write(folder.resolve("out.gz"));
        assertThat(Command.of("gzip", "-dc", folder.resolve("out.gz"))
                        .run()
                        .succeeded()
                        .out())
                .isEqualTo("0\n2\n");
    }

    @Test
    void aDanglingLinkIsFollowedAndAnOwnerIsKept() throws IOException {
        Path file = folder.resolve("file");
        Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("file"));
        write(link);
        if (Files.getAttribute(file, "unix:uid").equals(0)) {
            Files.setAttribute(Files.setAttribute(file, "unix:uid", 1234), "unix:gid", 567);
        }
        Map<String, Object> before = Files.readAttributes(file, "unix:uid,gid,mode");
        write(link);
        assertThat(link).isSymbolicLink();
        assertThat(file).hasContent("0\n2\n");
        assertThat(Files.readAttributes(file, "unix:uid,gid,mode")).isEqualTo(before);
    }

    @Test
    void whatARenameWouldTreatOtherwiseThanAWriteIsRefused() throws IOException {
        Path log = Files.writeString(folder.resolve("log"), "old");
        Path linked = Files.createLink(folder.resolve("linked"), Files.writeString(folder.resolve("twin"), "old"));
        Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));
        Process logger = new ProcessBuilder("sleep", "60")
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        try {
            // As /dev/stdout is, for that process.
            Path stdout =
                    Files.createSymbolicLink(folder.resolve("stdout"), Path.of("/proc/" + logger.pid() + "/fd/1"));
            Map<Path, String> refusals =
                    Map.of(stdout, "stream that is open", linked, "hard links", loop, "loop", folder, "a folder");
            Shmem.runThreads(
                    1,
                    shmem -> refusals.forEach((file, cause) -> assertThatThrownBy(
                                    () -> TextFiles.write(shmem.world(), file, Stream.of("new")))
                            .isInstanceOf(UncheckedIOException.class)
                            .hasMessageContainingAll(file.toString(), cause)));
        } finally {
            logger.destroyForcibly();
        }
        assertThat(log).hasContent("old");
        assertThat(linked).hasContent("old");
    }

    @Test
    void aWriteClearsItsFilesOldDraftsAndNoOtherFiles() throws IOException {
        Path file = folder.resolve("out");
        String stuck = Draft.create(file);
        Files.delete(folder.resolve(stuck));
        Files.createDirectories(folder.resolve(stuck).resolve("cannot be cleared"));
        String left = Draft.create(file);
        String others = Draft.create(folder.resolve("another"));
        assertThat(folder.resolve(left)).exists();
        write(file);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("out", stuck, others);
    }
}
