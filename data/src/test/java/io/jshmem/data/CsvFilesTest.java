package io.jshmem.data;

import static io.jshmem.data.Teams.failsOn;
import static io.jshmem.data.Teams.gzip;
import static io.jshmem.data.Teams.onTeams;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.jshmem.CollectiveMismatchException;
import io.jshmem.Shmem;
import io.jshmem.Team;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvFilesTest {
    private record Rows(List<List<String>> rows) {}

    @TempDir
    Path folder;

    /** The members' shares, joined. */
    private static List<List<String>> read(Team team, CsvFiles files, String... columns) {
        try (Stream<List<String>> rows = files.rows(team, columns)) {
            return team.values(Rows.class).allGather(new Rows(rows.toList())).stream()
                    .flatMap(share -> share.rows.stream())
                    .toList();
        }
    }

    /** The members' own errors, joined. */
    private static String errors(Team team, CsvFiles files, String... columns) {
        String mine = "";
        try (Stream<List<String>> rows = files.rows(team, columns)) {
            rows.forEach(_ -> {});
        } catch (UncheckedIOException e) {
            mine = e.getMessage();
        } catch (CollectiveMismatchException _) {
            // Another member has the cause.
        }
        return team.values(String.class).allReduce(mine, String::concat);
    }

    private CsvFiles csv(String text) throws IOException {
        return CsvFiles.of(Files.writeString(folder.resolve("f.csv"), text));
    }

    /** Writes random rows in one of the ways that CSV allows, and adds the columns b and a to what is expected. */
    private static String randomCsv(Random random, List<List<String>> expected) {
        List<String> parts = List.of("\"", "\"", "\"", "\n", "\r", "\r\n", ",", ";", "|", "\t", "x", "é", "😀", " ");
        String separator = List.of(",", ";", "\t", "|").get(random.nextInt(4));
        List<String> names = new ArrayList<>(List.of("a", "b", "c"));
        Collections.shuffle(names, random);
        StringBuilder text = new StringBuilder(String.join(separator, names));
        for (int row = random.nextInt(8); row > 0; row--) {
            text.append(List.of("\n", "\r", "\r\n", "\n\n").get(random.nextInt(4)));
            List<String> fields = Stream.generate(() -> random.ints(random.nextInt(4), 0, parts.size())
                            .mapToObj(i -> random.nextInt(500) == 0 ? "y\n".repeat(40_000) : parts.get(i))
                            .collect(Collectors.joining()))
                    .limit(3)
                    .toList();
            text.append(fields.stream()
                    .map(field -> field.startsWith("\"")
                                    || field.contains(separator)
                                    || field.contains("\n")
                                    || field.contains("\r")
                                    || random.nextInt(4) == 0
                            ? '"' + field.replace("\"", "\"\"") + '"'
                            : field)
                    .collect(Collectors.joining(separator)));
            if (!String.join("", fields).isEmpty()) {
                expected.add(List.of(fields.get(names.indexOf("b")), fields.get(names.indexOf("a"))));
            }
        }
        return text + (random.nextBoolean() ? "\r\n" : "");
    }

    @Test
    @Tag("slow")
    void randomFilesGiveOneReadersRowsOnOneToSevenPes() throws IOException {
        Random random = new Random(29);
        Map<CsvFiles, List<List<String>>> cases = new LinkedHashMap<>();
        for (int trial = 0; trial < 200; trial++) {
            Path files = Files.createDirectory(folder.resolve("case" + trial));
            List<List<String>> expected = new ArrayList<>();
            for (int file = 0; file <= trial % 5 / 3; file++) {
                String text = (random.nextInt(4) == 0 ? "\ufeff" : "") + randomCsv(random, expected);
                boolean packed = random.nextInt(8) == 0;
                Files.write(
                        files.resolve(file + (packed ? ".gz" : ".csv")), packed ? gzip(text) : text.getBytes(UTF_8));
            }
            cases.put(CsvFiles.of(files), expected);
        }
        for (int pes = 1; pes <= 7; pes++) {
            Shmem.runThreads(
                    pes,
                    shmem -> cases.forEach((files, expected) ->
                            assertThat(read(shmem.world(), files, "b", "a")).isEqualTo(expected)));
        }
    }

    /** Each further char of the title moves the cut by half a byte. */
    @Test
    @Tag("slow")
    void aShareMayStartAtEveryByte() throws IOException {
        String text = "a,b\r\n\"\n\",\",\"\r\n5\" nail,\"\"\"\n\"\"\"\n\"1,2\n3,4\r\n\",x\"\"\"\n\"\",é\"\n";
        List<List<String>> expected = List.of(
                List.of("\n", ","),
                List.of("5\" nail", "\"\n\""),
                List.of("1,2\n3,4\r\n", "x\"\"\""),
                List.of("", "é\""));
        for (int padding = -text.length() - 2; padding <= text.length() + 2; padding++) {
            Files.writeString(
                    folder.resolve("" + (100 + padding)),
                    "\n".repeat(Math.max(0, padding)) + text + "\n".repeat(Math.max(0, -padding)));
        }
        Shmem.runThreads(2, shmem -> {
            for (String name : Stream.of(folder.toFile().list()).sorted().toList()) {
                assertThat(read(shmem.world(), CsvFiles.of(folder.resolve(name)), "a", "b"))
                        .isEqualTo(expected);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\ufeff\"id\",\"name\"\r\n\"1\",\"Zoë, B\"\r\n",
                "sep=;\nid;name\n1;Zoë, B\n;\n\n",
                "\"Sales\" of 2024,,\n,,\n,ID, Name\u00a0\n0,1,\"Zoë, B\"",
                "id;name\n \t \n1;Zoë, B\n ",
                "name\tid\rZoë, B\t1\r",
                "Title,\"open\nid|name\n1|Zoë, B\n"
            })
    void filesAsProgramsSaveThemGiveTheSameRows(String text) throws IOException {
        CsvFiles files = csv(text);
        onTeams(team ->
                assertThat(read(team, files, "name", " Id", "name")).containsExactly(List.of("Zoë, B", "1", "Zoë, B")));
    }

    static Stream<Object[]> faults() {
        String start = "a,b\r\n" + "1,\"x\r\ny\"\r\n".repeat(20);
        return Stream.of(
                new Object[] {
                    start + "1,2,3\n" + "1,2\n".repeat(9), "f.csv, line 42: the row has 3 fields, and the header 2"
                },
                new Object[] {start + "\n1\n", "f.csv, line 43: the row has 1 field"},
                new Object[] {start + "1,\"2\n" + "1,2\n".repeat(90), "f.csv, line 42: a quote never closes"},
                new Object[] {start + "1,\"2\\\"3\"\n", "f.csv, line 42: text follows a field's closing quote"},
                new Object[] {start + "1,\0", "f.csv is not text: it has a NUL at byte offset 207"},
                new Object[] {"\"a,b\n1,2", "f.csv, line 1: a quote never closes"},
                new Object[] {
                    "title\nb,A,a\n", "f.csv, line 2: the header names the column \"a\" twice, as fields 2 and 3"
                },
                new Object[] {"title\na;c\n1;2", "The nearest lacks [b], and has [a, c]"},
                new Object[] {"title\n".repeat(100) + "a,b\n", "f.csv has no header: none of its first 100 rows"},
                new Object[] {"", "f.csv has no header"});
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aFaultNamesTheFileThePlaceAndTheCause(String text, String error) throws IOException {
        CsvFiles files = csv(text);
        onTeams(team -> assertThat(errors(team, files, "a", "b")).contains(error));
    }

    @Test
    @Tag("slow")
    void aRowMayHave64MiB() throws IOException {
        String field = "x\n".repeat((32 << 20) - 2);
        CsvFiles longest = csv("a,b\n1,\"" + field + "\"\n2,y\n");
        Shmem.runThreads(
                3,
                shmem -> assertThat(longest.rows(shmem.world(), "b")
                                .map(row -> row.getFirst().length()))
                        .isEqualTo(List.of(List.of(field.length()), List.of(), List.of(1))
                                .get(shmem.myPe())));
        CsvFiles tooLong = csv("a,b\n12,\"" + field + "\"\n2,y\n");
        Shmem.runThreads(
                3,
                shmem -> assertThat(errors(shmem.world(), tooLong, "b"))
                        .contains("line 2: the row has more than 64 MiB"));
    }

    @Test
    void otherCharsets() throws IOException {
        Charset windows = Charset.forName("windows-1252");
        Charset japanese = Charset.forName("Shift_JIS");
        CsvFiles euros = CsvFiles.of(Files.writeString(folder.resolve("euros"), "a\n5 €\n", windows));
        CsvFiles bars = CsvFiles.of(Files.writeString(folder.resolve("bars"), "a|b\nポ\"|1\n", japanese));
        onTeams(team -> {
            assertThat(read(team, euros.charset(windows), "a")).containsExactly(List.of("5 €"));
            assertThat(errors(team, euros, "a")).contains("at byte offset 4 it has 0x80. Name its charset");
            assertThat(errors(team, bars.charset(japanese), "a")).contains("separator | is also part of other chars");
        });
        assertThatIllegalArgumentException().isThrownBy(() -> euros.charset(UTF_16));
        assertThatIllegalArgumentException().isThrownBy(() -> euros.charset(Charset.forName("ISO-2022-JP")));
    }

    @Test
    void membersMustAskForTheSameColumns() throws IOException {
        CsvFiles files = csv("a,b\n");
        Shmem.runThreads(2, shmem -> {
            Team team = shmem.world();
            failsOn(-1, team, null, "[b]", () -> files.rows(team, team.myPe() == 0 ? "a" : "b"));
            assertThatIllegalArgumentException().isThrownBy(() -> files.rows(team));
        });
    }
}
