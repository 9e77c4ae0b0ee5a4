package io.jshmem.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.jshmem.Shmem;
import io.jshmem.Team;
import io.jshmem.data.Checkpoint;
import io.jshmem.data.DistributedMap;
import io.jshmem.data.ExactSum;
import io.jshmem.data.Halo;
import io.jshmem.data.Partition;
import io.jshmem.data.TextFiles;
import io.jshmem.it.support.Jshmem;
import io.jshmem.junit.ShmemTest;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Whole programs on {@code io.jshmem.data}: its examples as a newcomer runs them, and a user's test. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class DataProgramsTest {
    @TempDir
    Path folder;

    @Test
    void wordCountOnTwoHosts() throws IOException {
        Needs.program("mpirun", "openmpi-bin");
        Needs.namespaces();
        String numbers = IntStream.range(0, 50_000).mapToObj(i -> "n" + i).collect(Collectors.joining(" \n"));
        Path text = Files.writeString(folder.resolve("a text"), "\ufeffto be\tor  not\r\n\r\nto be, to " + numbers);
        assertThat(Command.of(
                                Checkout.tool("two-hosts"),
                                "-n",
                                2,
                                Jshmem.script(),
                                "exec",
                                Jshmem.QUICK,
                                example("WordCount"),
                                text)
                        .run()
                        .succeeded()
                        .out())
                .startsWith("3 to\n")
                .endsWith("Verified: 50007 words, 50005 distinct\n");
    }

    /** Without its stranded vertex 9, and the edge to it, the graph would be a cycle. */
    @Test
    void pageRank() throws IOException {
        Path edges = Files.writeString(folder.resolve("edges"), "# from to\n5\t70000000000\n\n70000000000,5\n5 9\n");
        Path result = folder.resolve("ranks");
        assertThat(run(4, "PageRank", edges, result).run().succeeded().out()).contains("3 vertices");
        Map<String, Double> ranks = Files.readAllLines(result).stream()
                .map(line -> line.split(" ", -1))
                .collect(Collectors.toMap(words -> words[0], words -> Double.valueOf(words[1])));
        // The other two have equal ranks r, and 1 - 2r = (0.15 + 0.85r) / 3 + 0.85r.
        assertThat(ranks.get("9")).isCloseTo(57.0 / 188, within(1e-10));
        assertThat(ranks.get("70000000000")).isCloseTo(57.0 / 188, within(1e-10));
        assertThat(ranks.get("5")).isCloseTo(74.0 / 188, within(1e-10));

        Files.writeString(edges, "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1\n");
        assertThat(run(1, "PageRank", edges, result).run().err()).contains("edges is a Matrix Market file");
    }

    @Test
    void join() throws IOException {
        Path customers = Files.writeString(
                folder.resolve("customers.csv"),
                "\ufeffcountry,id\r\nPeru,1\r\n\"Korea, South\",2\r\nPeru,3\r\n=1+1,4\r\n");
        Path orders = Files.createDirectory(folder.resolve("orders"));
        Files.writeString(orders.resolve("1.csv"), "id,note,price\n1,,0.10\n3,\"a \"\"b\"\",\n4,c,9\",0.20\n");
        Files.writeString(orders.resolve("2.csv"), "Price;ID;count\n5;2;700\n\n1;8;700\n2;4;700");
        Command.Result joined = run(3, "Join", customers, orders, "id", "country", "price", "8.3")
                .run()
                .succeeded();
        assertThat(joined.out()).isEqualTo("country,price\n(no match),1\n'=1+1,2\n\"Korea, South\",5\nPeru,0.30\n");
        assertThat(joined.err()).contains("Verified");
    }

    @Test
    void conjugateGradientGivesTheSameBitsOnAnyPesAndAfterAKill() throws Exception {
        int n = 1500;
        Random random = new Random(1);
        String entries = IntStream.rangeClosed(1, n)
                .mapToObj(i -> i + " " + i + " " + (2 + random.nextDouble(1e-5))
                        + (i < n ? "\n" + (i + 1) + " " + i + " -1" : ""))
                .collect(Collectors.joining("\n"));
        Path matrix = Files.writeString(
                folder.resolve("a.mtx"),
                "%%MatrixMarket matrix coordinate real symmetric\n% A rod\n" + n + " " + n + " " + (2 * n - 1) + "\n"
                        + entries);
        String expected = run(1, "ConjugateGradient", matrix, folder.resolve("1"))
                .run()
                .succeeded()
                .out();
        assertThat(expected).startsWith("Verified");
        assertThat(answerOf(run(4, "ConjugateGradient", matrix, folder.resolve("4"))))
                .isEqualTo(expected);
        assertThat(killedAndRestarted("ConjugateGradient", matrix)).isEqualTo(expected);

        Files.writeString(matrix, Files.readString(matrix).replaceFirst("\n.*$", ""));
        assertThat(run(1, "ConjugateGradient", matrix, folder.resolve("cut"))
                        .run()
                        .err())
                .contains("a.mtx has 2998 entries, and announces 2999");
    }

    @Test
    void heatGivesTheSameBitsAfterAKillOnOtherPes() throws Exception {
        String expected = answerOf(run(1, "Heat", 61, 1001));
        double decay = 1 - 0.125 * (6 - 4 * Math.cos(2 * Math.PI / 61) - 2 * Math.cos(4 * Math.PI / 61));
        assertThat(Double.parseDouble(expected.split(" ", -1)[1])).isCloseTo(Math.pow(decay, 1001), within(1e-9));
        assertThat(killedAndRestarted("Heat", 61, 1001)).isEqualTo(expected);
    }

    @Test
    void randomGridsAgreeWithASequentialModelOnTwoHosts() {
        Needs.program("mpirun", "openmpi-bin");
        Needs.namespaces();
        Path model = Checkout.root().resolve("data/src/test/java/io/jshmem/data/model/GridModel.java");
        assertThat(Command.of(
                                Checkout.tool("two-hosts"),
                                "-n",
                                4,
                                Jshmem.script(),
                                "exec",
                                Jshmem.QUICK,
                                model,
                                folder,
                                12)
                        .run()
                        .succeeded()
                        .out())
                .isEqualTo("all agree\n");
    }

    /** Kills three PEs once they have saved a step, and gives the answer of two that go on from there. */
    private String killedAndRestarted(String name, Object... arguments) throws Exception {
        Path saved = Files.createDirectory(folder.resolve("killed"));
        Process job = new ProcessBuilder(Stream.of(
                                Stream.of(Jshmem.script(), "run", "-n", 3, Jshmem.QUICK, example(name)),
                                Stream.of(arguments),
                                Stream.of(saved))
                        .flatMap(words -> words)
                        .map(String::valueOf)
                        .toList())
                .start();
        try {
            while (job.isAlive() && Stream.of(saved.toFile().list()).noneMatch(step -> step.startsWith("step-"))) {
                Thread.sleep(1);
            }
            job.descendants().forEach(ProcessHandle::destroyForcibly);
            assertThat(job.waitFor()).as("the job was killed before its end").isNotZero();
        } finally {
            job.destroyForcibly();
        }
        assertThat(saved).isDirectoryContaining("glob:**/step-*");
        return answerOf(run(2, name, arguments).with(saved));
    }

    private static String answerOf(Command command) {
        String out = command.run().succeeded().out();
        return out.substring(out.indexOf("Verified"));
    }

    @ShmemTest(
            pes = {1, 3},
            checkOrdering = true)
    void theToolsWorkInAUsersTest(Shmem shmem) {
        Team team = shmem.world();
        Path file = folder.resolve("numbers");
        TextFiles.write(team, file, shmem.myPe() == 0 ? Stream.of("1", "2", "2") : Stream.of());
        DistributedMap<String, Double> sums = DistributedMap.create(team, String.class, Double.class, Double::sum);
        TextFiles.of(file).lines(team).forEach(line -> sums.put(line, Double.valueOf(line)));
        sums.drain();

        Partition keys = Partition.ofCounts(team, sums.local().size());
        double[] values = sums.local().values().stream().mapToDouble(sum -> sum).toArray();
        Checkpoint.in(team, folder).add("sums", keys, values).save(0);

        Partition blocks = Partition.blocks(team, 2);
        Halo halo = Halo.of(blocks, new int[] {0, 1});
        double[] local = new double[halo.length()];
        assertThat(Checkpoint.in(team, folder).add("sums", blocks, local).restore())
                .hasValue(0);
        halo.update(local);
        assertThat(new ExactSum().add(local, 0, 2).total(team)).isEqualTo(5.0 * team.nPes());
    }

    private static Command run(int pes, String name, Object... arguments) {
        return Jshmem.command("run", "-n", pes, Jshmem.QUICK, example(name)).with(arguments);
    }

    private static String example(String name) {
        return Checkout.root().resolve("examples").resolve(name + ".java").toString();
    }
}
