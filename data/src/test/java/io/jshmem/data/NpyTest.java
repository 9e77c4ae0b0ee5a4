package io.jshmem.data;

import static io.jshmem.data.Teams.failsOn;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Shmem;
import io.jshmem.Team;
import io.jshmem.data.cells.Element;
import io.jshmem.data.store.NpyHeader;
import io.jshmem.data.text.InputFile;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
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

class NpyTest {
    @TempDir
    Path folder;

    private String python(String script) {
        Needs.file("/usr/lib/python3/dist-packages/numpy", "python3-numpy");
        return Command.of("/usr/bin/python3", "-c", "import numpy, glob, itertools\n" + script)
                .in(folder)
                .run()
                .succeeded()
                .out();
    }

    /** Each of NumPy's files is read and written again, and NumPy must find its array in the copy. */
    @Test
    @Tag("slow")
    void numpyReadsWhatWeWriteAndWeReadWhatItWrites() {
        python("""
                for v, o, e, t in itertools.product((1, 2, 3), 'CF', '<>', ('f8', 'f4', 'i8', 'i4')):
                    shape = (61, 70, 83) if v == 1 and t == 'f8' else [(7,), (5, 3), (2, 5, 1, 3)][v - 1]
                    a = numpy.array(numpy.arange(numpy.prod(shape)).reshape(shape) * 3 - 7, dtype=e + t, order=o)
                    with open(f'{t}-{v}{o}{ord(e)}.npy', 'wb') as f: numpy.lib.format.write_array(f, a, (v, 0))
                """);
        List<String> names = Stream.of(folder.toFile().list()).sorted().toList();
        Shmem.runThreads(4, shmem -> {
            for (String name : names) {
                copy(shmem.world(), folder.resolve(name), folder.resolve(name + ".copy"));
            }
        });
        assertThat(python("""
                pairs = [(numpy.load(f), numpy.load(f + '.copy')) for f in glob.glob('*.npy')]
                print(sum(numpy.array_equal(a, b) and a.dtype.name == b.dtype.name for a, b in pairs))
                """)).isEqualTo("48\n");
    }

    private static void copy(Team team, Path from, Path to) {
        BlockGrid grid = BlockGrid.of(team, Npy.shape(team, from)).ghosts(1);
        switch (from.getFileName().toString().substring(0, 2)) {
            case "f8" -> {
                double[] local = new double[grid.length()];
                Npy.read(from, grid, local);
                Npy.write(to, grid, local);
            }
            case "f4" -> {
                float[] local = new float[grid.length()];
                Npy.read(from, grid, local);
                Npy.write(to, grid, local);
            }
            case "i8" -> {
                long[] local = new long[grid.length()];
                Npy.read(from, grid, local);
                Npy.write(to, grid, local);
            }
            default -> {
                int[] local = new int[grid.length()];
                Npy.read(from, grid, local);
                Npy.write(to, grid, local);
            }
        }
    }

    @Test
    @Tag("slow")
    void anotherShapeOrTypeIsRefusedWithBoth() {
        python("""
                numpy.save('shape', numpy.zeros((3, 2)))
                numpy.save('type', numpy.zeros((2, 3), 'f4'))
                numpy.save('complex', numpy.zeros((2, 3), complex))
                numpy.save('fields', numpy.zeros((2, 3), [('shape', 'f8')]))
                numpy.save('scalar', 1.0)
                numpy.savez('archive', numpy.zeros((2, 3)))
                """);
        Map<String, String> found = Map.of(
                "shape",
                "double[3][2]",
                "type",
                "float[2][3]",
                "complex",
                "'<c16'[2][3]",
                "fields",
                "'structured'[2][3]",
                "scalar",
                "one double");
        Shmem.runThreads(2, shmem -> {
            Team team = shmem.world();
            BlockGrid grid = BlockGrid.of(team, 2, 3);
            double[] local = new double[grid.length()];
            for (String name : found.keySet().stream().sorted().toList()) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> Npy.read(folder.resolve(name + ".npy"), grid, local))
                        .withMessageContaining(
                                name + ".npy holds " + found.get(name) + ", and the array is double[2][3]");
            }
            assertThatThrownBy(() -> Npy.shape(team, folder.resolve("archive.npz")))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageContaining("numpy.savez");
            Path old = folder.resolve("shape.npy");
            failsOn(
                    1,
                    team,
                    IllegalArgumentException.class,
                    "needs",
                    () -> Npy.write(old, grid, team.myPe() == 1 ? new double[0] : local));
            assertThat(Npy.shape(team, old)).containsExactly(3, 2);
        });
    }

    @Test
    void aDamagedHeaderIsAnErrorThatNamesTheFileOrFitsIt() throws IOException {
        byte[] whole = Arrays.copyOf(NpyHeader.encode(Element.DOUBLE, List.of(2L, 3L)), 128 + 48);
        List<String> parts = List.of(
                "",
                "9",
                "99999999999999999",
                "-",
                ",",
                "(",
                ")",
                "'",
                "[",
                "{",
                "\2",
                "\377",
                "\0",
                "L",
                " ",
                "'shape': (),");
        Random random = new Random(28);
        Path file = folder.resolve("fuzz.npy");
        int refused = 0;
        for (int trial = 0; trial < 5000; trial++) {
            StringBuilder text = new StringBuilder(new String(whole, ISO_8859_1));
            boolean cut = trial < whole.length;
            for (int edits = cut ? 0 : 1 + random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(75);
                text.replace(at, at + random.nextInt(3), parts.get(random.nextInt(parts.size())));
            }
            text.setLength(cut ? trial : whole.length);
            try {
                NpyHeader header = NpyHeader.read(InputFile.of(Files.writeString(file, text, ISO_8859_1)));
                double elements = header.shape().stream().mapToDouble(n -> n).reduce(1, (a, b) -> a * b);
                assertThat(cut).isFalse();
                assertThat(header.bytes()
                                + elements * header.type().map(Element::bytes).orElse(0))
                        .isLessThanOrEqualTo(whole.length);
            } catch (IOException e) {
                assertThat(e).hasMessageStartingWith(file + " is cut short or no .npy file");
                refused++;
            }
        }
        assertThat(refused).isBetween(2500, 4999);
    }

    /** The writes tile a file, which other tests read. So if all but the last are whole windows, none starts inside a page. */
    @Test
    @Tag("slow")
    void theMembersWritesShareNoPage() throws IOException {
        Path events = folder.resolve("events.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileWrite").withThreshold(Duration.ZERO).with("throttle", "off");
            // JDK 25 records a write at a position only while it also records reads.
            recording.enable("jdk.FileRead");
            recording.start();
            Shmem.runThreads(3, shmem -> {
                Team team = shmem.world();
                BlockGrid grid = BlockGrid.of(team, 701, 703).split(1, 3);
                Partition runs = Partition.blocks(team, 1_000_003);
                Npy.write(folder.resolve("grid.npy"), grid, new double[grid.length()]);
                Checkpoint.in(team, folder)
                        .add("runs", runs, new float[runs.count()])
                        .save(1);
                TextFiles.write(
                        team,
                        folder.resolve("text"),
                        Stream.generate(() -> "ten chars.").limit(110_003));
            });
            recording.dump(events);
        }
        Map<String, List<Long>> writes = RecordingFile.readAllEvents(events).stream()
                .filter(event -> event.hasField("bytesWritten"))
                .filter(event -> String.valueOf(event.getString("path")).matches(".*(\\.tmp|runs.npy)"))
                .collect(Collectors.groupingBy(
                        event -> event.getString("path"),
                        Collectors.mapping(event -> event.getLong("bytesWritten"), Collectors.toList())));
        assertThat(writes.values().stream().map(sizes -> sizes.stream().sorted().toList()))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(128 + 701 * 703 * 8L, 128 + 1_000_003 * 4L, 3 * 110_003 * 11L)
                                .map(size -> List.of(size % (1 << 20), 1L << 20, 1L << 20, 1L << 20))
                                .toList());
    }
}
