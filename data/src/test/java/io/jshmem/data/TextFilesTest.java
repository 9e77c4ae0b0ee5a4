package io.jshmem.data;

import static io.jshmem.data.Teams.failsOn;
import static io.jshmem.data.Teams.gzip;
import static io.jshmem.data.Teams.onTeams;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Shmem;
import io.jshmem.Team;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

    private static void assertUnreadable(Team team, TextFiles files, String... texts) {
        assertThatThrownBy(() -> read(team, files))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContainingAll(texts);
    }

    @Test
    @Tag("slow")
    void sharesJoinToTheLinesWhereverTheyAreCut() throws IOException {
        Random random = new Random(5);
        List<String> parts = List.of("\n", "\r", "\r\n", "a", "é", "😀", "\ufffd", "\t\1", "eleven long");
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

    /** The flags are left out: the JDK ignores their reserved bits, which harms no byte of the text. */
    @Test
    @Tag("slow")
    void aCompressedFileIsReadIfAndOnlyIfGzipAcceptsIt() throws IOException {
        Needs.program("gzip", "gzip");
        byte[] part = gzip("row\n");
        byte[] whole = ByteBuffer.allocate(3 * part.length + 5)
                .put(part)
                .put(part)
                .put(part)
                .array();
        Path file = folder.resolve("parts.gz");
        Shmem.runThreads(1, shmem -> {
            for (int at = 0; at < whole.length; at++) {
                byte[] damaged = whole.clone();
                damaged[at] ^= (byte) (at % part.length == 3 ? 0 : 0x40);
                TextFiles files = TextFiles.of(Files.write(file, damaged));
                if (Command.of("gzip", "-t", file).run().status() == 0) {
                    assertThat(read(shmem.world(), files)).containsExactly("row", "row", "row");
                } else {
                    assertUnreadable(shmem.world(), files, "parts.gz is cut short, damaged");
                }
            }
        });
    }

    @Test
    void whatIsNotTextIsRefusedWithItsLikelyCause() throws IOException {
        byte[] tar = ByteBuffer.allocate(1024)
                .put("words.txt".getBytes(UTF_8))
                .put(257, "ustar".getBytes(UTF_8))
                .array();
        Map<String, byte[]> files = Map.of(
                "tar archive.gz", gzip(tar),
                "zip archive", "PK\3\4\24\0".getBytes(UTF_8),
                "gzip", gzip("text\n"),
                "bzip2", "BZh91AY&SY\377\n\0".getBytes(ISO_8859_1),
                "UTF-16", "no mark\n".getBytes(UTF_16LE));
        Path late = Files.writeString(folder.resolve("late"), "line\n".repeat(100) + "\0\n");
        Shmem.runThreads(1, shmem -> {
            for (Map.Entry<String, byte[]> kind : files.entrySet()) {
                Path file = Files.write(folder.resolve(kind.getKey().endsWith(".gz") ? "f.gz" : "f"), kind.getValue());
                assertUnreadable(
                        shmem.world(),
                        TextFiles.of(file),
                        "" + file,
                        "seems to be",
                        kind.getKey().replace(".gz", ""));
            }
        });
        Shmem.runThreads(2, shmem -> {
            Stream<String> lines = TextFiles.of(late).lines(shmem.world());
            if (shmem.myPe() == 0) {
                assertThat(lines).hasSize(51);
            } else {
                assertThatThrownBy(lines::toList)
                        .hasMessageContaining("late is not text: it has a NUL at byte offset 500");
            }
        });
    }

    @Test
    void aFolderGoesByItsNumbersAndMustHaveAFile() throws IOException {
        List<String> names =
                List.of("part-", "part-02", "part-2", "part-2a", "part-10", "part-" + "9".repeat(36), "partx");
        Files.createFile(folder.resolve("_2024.txt"));
        onTeams(team -> assertUnreadable(team, TextFiles.of(folder), folder + " has no file to read"));
        for (String name : names) {
            Files.writeString(folder.resolve(name), name);
        }
        onTeams(team -> assertThat(read(team, TextFiles.of(folder))).isEqualTo(names));
    }

    private interface Change {
        void to(Path file) throws IOException;
    }

    @Test
    void everyChangeButAppendingIsAnErrorBeforeAndAfterTheFirstLine() {
        String old = "old\n".repeat(100_000);
        String fresh = "new\n".repeat(100_000);
        List<Change> changes = List.of(
                file -> Files.move(
                        Files.setLastModifiedTime(
                                Files.writeString(folder.resolve("next"), fresh), FileTime.fromMillis(0)),
                        file,
                        StandardCopyOption.ATOMIC_MOVE),
                file -> Files.writeString(file, fresh),
                file -> Files.writeString(file, fresh + fresh),
                file -> Files.writeString(file, old.substring(4) + fresh),
                Files::delete);
        Path file = folder.resolve("f");
        Shmem.runThreads(1, shmem -> {
            for (int i = 0; i < 2 * changes.size(); i++) {
                Files.setLastModifiedTime(Files.writeString(file, old), FileTime.fromMillis(0));
                Iterator<String> lines = TextFiles.of(file).lines(shmem.world()).iterator();
                assertThat(i % 2 == 0 || lines.hasNext()).isTrue();
                changes.get(i / 2).to(file);
                assertThatThrownBy(() ->
                                lines.forEachRemaining(line -> assertThat(line).isEqualTo("old")))
                        .isInstanceOf(UncheckedIOException.class)
                        .hasMessageContaining("while it was read");
            }
            Stream<String> lines = TextFiles.of(Files.writeString(file, old)).lines(shmem.world());
            Files.writeString(file, fresh, StandardOpenOption.APPEND);
            assertThat(lines.collect(Collectors.joining("\n", "", "\n"))).isEqualTo(old);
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
