package io.jshmem.data;

import static io.jshmem.data.Teams.failsOn;
import static io.jshmem.data.Teams.onTeams;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Shmem;
import io.jshmem.Team;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextFilesTest {
    @TempDir
    Path folder;

    /** The members' shares, joined. */
    private static List<String> read(Team team, TextFiles files) {
        try (Stream<String> lines = files.lines(team)) {
            return team.values(String[].class).allGather(lines.toArray(String[]::new)).stream()
                    .flatMap(Stream::of)
                    .toList();
        }
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private static void assertUnreadable(Team team, TextFiles files, String... texts) {
        assertThatThrownBy(() -> read(team, files))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContainingAll(texts);
    }

    @Test
    @Tag("slow")
    void sharesJoinToTheLinesWhereverTheyAreCut() throws IOException {
        Random random = new Random(5);
        List<String> parts = List.of("\n", "\r", "\r\n", "a", "é", "😀", "\ufffd", "\t\0", "eleven long");
        Map<TextFiles, List<String>> cases = new LinkedHashMap<>();
        for (int trial = 0; trial < 250; trial++) {
            Path files = Files.createDirectory(folder.resolve("case" + trial));
            int header = random.nextInt(3);
            List<String> expected = new ArrayList<>();
            for (int file = 0; file <= trial % 3; file++) {
                // Some texts put their breaks at the end of the reader's buffer, or outgrow it.
                String text = "x".repeat(trial % 5 == 0 ? (65536 << random.nextInt(2)) - random.nextInt(6) : 0)
                        + random.ints(random.nextInt(12), 0, parts.size())
                                .mapToObj(parts::get)
                                .collect(Collectors.joining());
                text.lines().skip(header).forEach(expected::add);
                String saved = (random.nextInt(4) == 0 ? "\ufeff" : "") + text;
                boolean packed = random.nextInt(5) == 0;
                Files.write(
                        files.resolve(file + (packed ? ".gz" : ".txt")), packed ? gzip(saved) : saved.getBytes(UTF_8));
            }
            Files.writeString(files.resolve("_SUCCESS"), "marker");
            Files.createDirectory(files.resolve(".hidden"));
            cases.put(TextFiles.of(files).skipHeader(header), expected);
        }
        onTeams(team ->
                cases.forEach((files, expected) -> assertThat(read(team, files)).isEqualTo(expected)));
    }

    @Test
    void sharesAreAboutEqualAndFollowTheOrderGiven() throws IOException {
        Path b = Files.writeString(folder.resolve("b"), "b\n".repeat(900));
        Path a = Files.writeString(folder.resolve("a"), "a\n".repeat(300));
        Shmem.runThreads(
                4,
                shmem -> assertThat(TextFiles.of(b, a).lines(shmem.world()))
                        .hasSize(300)
                        .containsOnly(shmem.myPe() < 3 ? "b" : "a"));
    }

    @Test
    void bytesOutsideTheCharsetAreNamedByTheirOffset() throws IOException {
        Path latin = Files.writeString(folder.resolve("latin.txt"), "plain\n".repeat(20_000) + "café\n", ISO_8859_1);
        Path wide = Files.writeString(folder.resolve("wide.txt"), "text\n", UTF_16);
        Path undefined = Files.write(folder.resolve("undefined.txt"), new byte[] {'a', (byte) 0x81});
        Shmem.runThreads(1, shmem -> {
            Team team = shmem.world();
            assertUnreadable(team, TextFiles.of(latin), "latin.txt", "offset 120003", "charset");
            assertUnreadable(team, TextFiles.of(wide), "wide.txt", "UTF-16");
            assertUnreadable(team, TextFiles.of(undefined).charset(Charset.forName("windows-1252")), "offset 1 ");
            assertThat(read(team, TextFiles.of(latin).charset(ISO_8859_1))).endsWith("café");
        });
        assertThatIllegalArgumentException().isThrownBy(() -> TextFiles.of(wide).charset(UTF_16));
        assertThatIllegalArgumentException().isThrownBy(() -> TextFiles.of(wide).charset(Charset.forName("IBM037")));
    }

    @Test
    void aCompressedFileThatIsCutAnywhereIsAnError() throws IOException {
        byte[] first = gzip("one\n");
        byte[] both = ByteBuffer.allocate(2 * first.length)
                .put(first)
                .put(gzip("two\n"))
                .array();
        Path file = folder.resolve("parts.GZ");
        Shmem.runThreads(1, shmem -> {
            for (int length = 0; length < both.length; length++) {
                if (length != first.length) {
                    assertUnreadable(
                            shmem.world(),
                            TextFiles.of(Files.write(file, Arrays.copyOf(both, length))),
                            "parts.GZ is cut");
                }
            }
            assertThat(read(shmem.world(), TextFiles.of(Files.write(file, both))))
                    .containsExactly("one", "two");
        });
    }

    @Test
    void aFileThatMembersSeeDifferentlyNamesBoth() throws IOException {
        Path usual = Files.writeString(folder.resolve("f"), "12345");
        Path longer =
                Files.writeString(Files.createDirectory(folder.resolve("sub")).resolve("f"), "1234567");
        Shmem.runThreads(3, shmem -> {
            Team team = shmem.world();
            int me = team.myPe();
            failsOn(
                    2,
                    team,
                    UncheckedIOException.class,
                    "7 bytes where PE 0 sees f of 5",
                    () -> TextFiles.of(me == 2 ? longer : usual).lines(team));
            failsOn(
                    0,
                    team,
                    UncheckedIOException.class,
                    "PE 1 can",
                    () -> TextFiles.of(me == 0 ? folder.resolve("no") : usual).lines(team));
            failsOn(
                    -1,
                    team,
                    null,
                    "skipHeader 1",
                    () -> TextFiles.of(usual).skipHeader(me).lines(team));
            assertUnreadable(team, TextFiles.of(folder), "sub is a subfolder");
        });
    }

    @Test
    void aFileThatShrinksIsAnErrorAndStaysOne() throws IOException {
        Path file = Files.writeString(folder.resolve("f"), "line\n".repeat(100_000));
        Shmem.runThreads(1, shmem -> {
            Iterator<String> lines = TextFiles.of(file).lines(shmem.world()).iterator();
            assertThat(lines.next()).isEqualTo("line");
            Files.writeString(file, "line\n");
            assertThatThrownBy(() -> lines.forEachRemaining(_ -> {}))
                    .hasMessageContainingAll("PE 0", "shrank from 500000 to 5");
            assertThatThrownBy(lines::hasNext).isInstanceOf(UncheckedIOException.class);
        });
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
    @Tag("slow")
    void readsWritesAndSavesAreFlightRecorderEvents() throws IOException {
        Path text = folder.resolve("text");
        Path events = folder.resolve("events.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("io.jshmem.FileWork").withThreshold(Duration.ZERO);
            recording.start();
            Shmem.runThreads(1, shmem -> {
                TextFiles.write(shmem.world(), text, Stream.of("1234567"));
                read(shmem.world(), TextFiles.of(text));
                Checkpoint checkpoint = Checkpoint.in(shmem.world(), folder).addCommon("t", new long[1]);
                checkpoint.save(1);
                checkpoint.restore();
            });
            recording.dump(events);
        }
        assertThat(RecordingFile.readAllEvents(events))
                .filteredOn(event -> event.getEventType().getName().equals("io.jshmem.FileWork"))
                .map(event -> event.getString("call") + " " + event.getLong("bytes"))
                .containsExactlyInAnyOrder(
                        "TextFiles.write 8", "TextFiles.lines 8", "Checkpoint.save 8", "Checkpoint.restore 8");
    }
}
