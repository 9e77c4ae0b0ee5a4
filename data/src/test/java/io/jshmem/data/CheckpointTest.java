package io.jshmem.data;

import static io.jshmem.data.Teams.failsOn;
import static io.jshmem.data.Teams.onTeams;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.Shmem;
import io.jshmem.Team;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class CheckpointTest {
    @TempDir
    Path folder;

    /** Arrays of all types, with a spare element each. Their values tell their index and a mark. */
    static final class State {
        final Partition partition;
        final Checkpoint checkpoint;
        final double[] doubles;
        final long[] longs;
        final int[] ints;
        final float[] floats;
        final double[] time = new double[1];

        State(Team team, Path folder, int length) {
            partition = Partition.blocks(team, length);
            doubles = new double[partition.count() + 1];
            longs = new long[doubles.length];
            ints = new int[doubles.length];
            floats = new float[doubles.length];
            checkpoint = Checkpoint.in(team, folder)
                    .add("doubles", partition, doubles)
                    .add("longs", partition, longs)
                    .add("ints", partition, ints)
                    .add("some floats", partition, floats)
                    .addCommon("time", time)
                    .addCommon("none", new long[0]);
        }

        State mark(int mark) {
            for (int i = 0; i < partition.count(); i++) {
                ints[i] = (int) partition.start() + i - mark;
                doubles[i] = ints[i] + 0.5;
                longs[i] = (long) ints[i] << 32;
                floats[i] = ints[i] / 4f;
            }
            time[0] = mark;
            return this;
        }

        void assertMarked(int mark) {
            State expected = new State(partition.team(), Path.of(""), (int) partition.length()).mark(mark);
            assertThat(new Object[] {doubles, longs, ints, floats, time}).isEqualTo(new Object[] {
                expected.doubles, expected.longs, expected.ints, expected.floats, expected.time
            });
        }
    }

    private void save(int step, int mark) {
        Shmem.runThreads(
                3,
                shmem -> new State(shmem.world(), folder, 5)
                        .mark(mark)
                        .checkpoint
                        .save(step));
    }

    private static void assertRestores(Path folder, int length, int step, int mark) {
        onTeams(team -> {
            State state = new State(team, folder, length);
            assertThat(state.checkpoint.restore()).hasValue(step);
            state.assertMarked(mark);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2, 200_003})
    void restoresUnderAnyNumberOfPes(int length) {
        Path nested = folder.resolve("not/there");
        Shmem.runThreads(3, shmem -> {
            Checkpoint checkpoint = new State(shmem.world(), nested, length).mark(9).checkpoint;
            assertThat(checkpoint.restore()).isEmpty();
            assertThat(checkpoint.length("ints")).isEmpty();
            Thread.currentThread().interrupt();
            checkpoint.save(12);
            assertThat(Thread.interrupted()).isTrue();
            assertThat(checkpoint.length("ints")).hasValue(length);
            assertThat(checkpoint.length("other")).isEmpty();
        });
        assertRestores(nested, length, 12, 9);
    }

    /** Never save that folder anew: it stands for what users have on their disks. */
    @Test
    void opensTheFirstVersionOfTheFormat() {
        assertRestores(Checkout.root().resolve("data/src/test/checkpoint-1"), 5, 7, 2);
    }

    @Test
    void numpyLoadsTheArrays() {
        Needs.file("/usr/lib/python3/dist-packages/numpy", "python3-numpy");
        save(7, 2);
        String script =
                "import numpy, glob\nfor f in sorted(glob.glob('*.npy')): a = numpy.load(f); print(f, a.dtype, a.tolist())";
        assertThat(Command.of("/usr/bin/python3", "-c", script)
                        .in(folder.resolve("step-7"))
                        .run()
                        .succeeded()
                        .out())
                .isEqualTo("""
                        doubles.npy float64 [-1.5, -0.5, 0.5, 1.5, 2.5]
                        ints.npy int32 [-2, -1, 0, 1, 2]
                        longs.npy int64 [-8589934592, -4294967296, 0, 4294967296, 8589934592]
                        none.npy int64 []
                        some floats.npy float32 [-0.5, -0.25, 0.0, 0.25, 0.5]
                        time.npy float64 [2.0]
                        """);
    }

    @Test
    void keepsTheLatestTwoAndWhateverTheUserPutThere() throws IOException {
        save(8, 1);
        Files.writeString(folder.resolve("step-8/mine.npy"), "mine");
        save(9, 1);
        save(10, 1);
        save(11, 1);
        Files.writeString(folder.resolve("step-11/notes"), "notes");
        save(11, 2);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("step-8", "step-10", "step-11");
        assertThat(folder.resolve("step-8").toFile().list()).containsExactly("mine.npy");
        assertThat(folder.resolve("step-11/notes")).hasContent("notes");
        Shmem.runThreads(
                2,
                shmem -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> Checkpoint.in(shmem.world(), folder).save(9))
                        .withMessageContaining("the later step 11"));
        assertRestores(folder, 5, 11, 2);
    }

    @Test
    void foreignFilesInWhatAKilledJobLeftStopNoSave() throws IOException {
        save(1, 1);
        for (String left : List.of(".saving-2", ".saving-3-0123456789abcdef", ".removing-9")) {
            Files.createFile(Files.createDirectory(folder.resolve(left)).resolve(".nfs000000000001"));
        }
        save(2, 2);
        save(3, 3);
        assertRestores(folder, 5, 3, 3);
        Files.delete(folder.resolve(".saving-2/.nfs000000000001"));
        save(4, 4);
        assertThat(folder.resolve(".saving-2")).doesNotExist();
    }

    @Test
    void aRollbackRemovesTheAbandonedRunOnceTheNextStepIsSaved() {
        Shmem.runThreads(3, shmem -> {
            State state = new State(shmem.world(), folder, 5);
            Checkpoint checkpoint = state.checkpoint.keep(5);
            assertThat(checkpoint.steps()).isEmpty();
            IntStream.rangeClosed(0, 5).forEach(n -> state.mark(n).checkpoint.save(10L * n));
            if (shmem.myPe() == 0) {
                Files.writeString(folder.resolve("step-40/notes"), "notes");
                Files.writeString(folder.resolve("step-50/manifest"), "damaged");
            }
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> checkpoint.restore(0))
                    .withMessageContaining("[10, 20, 30, 40, 50]");
            checkpoint.restore(20);
            state.assertMarked(2);
            assertThatIllegalArgumentException().isThrownBy(() -> checkpoint.save(19));
            assertThat(checkpoint.steps()).containsExactly(10, 20, 30, 40, 50);
            state.mark(7).checkpoint.save(35);
            assertThat(checkpoint.steps()).containsExactly(10, 20, 35);
            assertThatIllegalArgumentException().isThrownBy(() -> checkpoint.save(34));
            checkpoint.keep(1).save(36);
            assertThat(checkpoint.steps()).containsExactly(36);
            assertThatIllegalArgumentException().isThrownBy(() -> checkpoint.keep(0));
        });
        assertRestores(folder, 5, 36, 7);
        assertThat(Stream.of(folder.toFile().list()).map(name -> name.replaceAll("-\\p{XDigit}{16}", "")))
                .containsExactlyInAnyOrder("step-36", "abandoned-40", "abandoned-50");
        assertThat(folder).isDirectoryRecursivelyContaining("glob:**/abandoned-40-*/notes");
    }

    @Test
    void aGridIsRestoredOnlyIntoItsShapeAndAPartitionIsOneOfOneAxis() {
        Shmem.runThreads(2, shmem -> {
            Team team = shmem.world();
            Checkpoint.in(team, folder)
                    .add("a", BlockGrid.of(team, 2, 4), new int[4])
                    .save(1);
            int[] local = {1, 1, 1, 1, 1};
            assertThatIllegalArgumentException()
                    .isThrownBy(Checkpoint.in(team, folder).add("a", BlockGrid.of(team, 4, 2), local)::restore)
                    .withMessageContaining("holds int[2][4], and the array added is int[4][2]");
            assertThat(local).containsOnly(1);

            BlockGrid line = BlockGrid.of(team, 5).ghosts(1);
            Checkpoint.in(team, Checkout.root().resolve("data/src/test/checkpoint-1"))
                    .add("ints", line, local)
                    .restore(7);
            assertThat(local).isEqualTo(team.myPe() == 0 ? new int[] {1, -2, -1, 0, 1} : new int[] {1, 1, 2, 1, 1});
        });
    }

    @Test
    void aKillBetweenTheRenamesOfAReplacementLeavesTheOldStep() throws IOException {
        save(1, 1);
        save(2, 2);
        Files.move(folder.resolve("step-2"), folder.resolve(".replaced-2"));
        Files.createFile(Files.createDirectory(folder.resolve(".saving-2")).resolve("ints.npy"));
        assertRestores(folder, 5, 2, 2);
        save(3, 3);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("step-2", "step-3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"manifest", "time.npy"})
    void anyDamageNamesTheFileAndChangesNoArray(String name) throws IOException {
        save(1, 1);
        save(2, 2);
        Path file = folder.resolve("step-2").resolve(name);
        byte[] whole = Files.readAllBytes(file);
        Shmem.runThreads(2, shmem -> {
            State state = new State(shmem.world(), folder, 5).mark(7);
            for (int damage = 0; damage <= 2 * whole.length; damage++) {
                if (shmem.myPe() == 0 && damage == 2 * whole.length) {
                    Files.delete(file);
                } else if (shmem.myPe() == 0) {
                    byte[] bytes = Arrays.copyOf(whole, damage < whole.length ? damage : whole.length);
                    if (damage >= whole.length) {
                        bytes[damage - whole.length] ^= 1;
                    }
                    Files.write(file, bytes);
                }
                assertThatThrownBy(state.checkpoint::restore)
                        .isInstanceOf(UncheckedIOException.class)
                        .hasMessageContaining(file.toString());
                shmem.barrierAll();
            }
            state.assertMarked(7);
        });
    }

    @Test
    void anotherLengthTypeOrVersionIsRefused() throws IOException {
        save(1, 1);
        Shmem.runThreads(2, shmem -> {
            Team team = shmem.world();
            State longer = new State(team, folder, 6).mark(7);
            assertThatIllegalArgumentException()
                    .isThrownBy(longer.checkpoint::restore)
                    .withMessageContaining("doubles.npy holds double[5]");
            longer.assertMarked(7);
            assertThatIllegalArgumentException()
                    .isThrownBy(Checkpoint.in(team, folder).addCommon("time", new long[1])::restore)
                    .withMessageContaining("time.npy holds double[1]");
            assertThatIllegalArgumentException()
                    .isThrownBy(Checkpoint.in(team, folder).addCommon("new", new long[1])::restore)
                    .withMessageContaining("new.npy is not part");
        });
        Files.writeString(folder.resolve("step-1/manifest"), "jshmem-checkpoint 2\n");
        Shmem.runThreads(
                1,
                shmem -> assertThatThrownBy(Checkpoint.in(shmem.world(), folder)::restore)
                        .hasMessageContaining("version 2"));
    }

    @Test
    void noNameLeadsOutOfTheFolder() throws IOException {
        Shmem.runThreads(1, shmem -> {
            Checkpoint checkpoint = Checkpoint.in(shmem.world(), folder).addCommon("twice", new long[0]);
            for (String name : List.of("", "..", "../x", "/x", "a/b", "a\nb", "a\0", "x".repeat(201), "twice")) {
                assertThatIllegalArgumentException().isThrownBy(() -> checkpoint.addCommon(name, new long[0]));
            }
        });
        Path outside = Files.createFile(folder.resolve("outside.npy"));
        String body = "jshmem-checkpoint 1\nstep 0\narray <f8 0 00000000 ../outside\n";
        CRC32C crc = new CRC32C();
        crc.update(body.getBytes(UTF_8));
        Files.writeString(
                Files.createDirectory(folder.resolve("step-0")).resolve("manifest"),
                body + String.format(Locale.ROOT, "crc32c %08x\n", crc.getValue()));
        IntStream.rangeClosed(1, 3).forEach(step -> save(step, 1));
        assertThat(outside).exists();
    }

    @Test
    void membersThatDisagreeSaveNothing() {
        Shmem.runThreads(3, shmem -> {
            Team team = shmem.world();
            int odd = team.myPe() % 2;
            failsOn(-1, team, null, "save(2)", () -> Checkpoint.in(team, folder).save(1 + odd));
            failsOn(
                    1,
                    team,
                    IllegalArgumentException.class,
                    "0 or more",
                    () -> Checkpoint.in(team, folder).save(-odd));
            failsOn(-1, team, null, "double[6]", () -> new State(team, folder, 5 + odd).checkpoint.save(1));
            failsOn(
                    -1,
                    team,
                    null,
                    "= [1.0]",
                    () -> new State(team, folder, 5).mark(odd).checkpoint.save(1));
            failsOn(
                    1,
                    team,
                    UncheckedIOException.class,
                    "which PE 0 has made",
                    () -> new State(team, folder.resolve(odd == 1 ? "elsewhere" : ""), 5).checkpoint.save(1));
            assertThat(folder).isEmptyDirectory();
        });
    }
}
