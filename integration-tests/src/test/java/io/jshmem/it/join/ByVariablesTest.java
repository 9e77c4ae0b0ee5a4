package io.jshmem.it.join;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Cmp;
import io.jshmem.PeerFailedException;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plain {@code java} processes that have only the environment's variables to go by. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT)
class ByVariablesTest {
    private static final String COUNTED = "3 to\n2 be\n1 or\nVerified: 6 words, 3 distinct\n";

    @TempDir
    Path folder;

    private List<Object> wordCount() throws Exception {
        Path text = Files.writeString(folder.resolve("text"), "to be\nor to\nbe to\n");
        return List.of(Checkout.java(Class.forName("WordCount"), Checkout.QUICK_JIT), text);
    }

    private static List<Object> scene(String name, String... jvmOptions) {
        List<String> java = Checkout.java(Scene.class, jvmOptions);
        java.add(1, Checkout.QUICK_JIT);
        return List.of(java, name);
    }

    @Test
    void threeProcessesCountWords() throws Exception {
        Command.Result job =
                Command.of(Jshmem.byVariables(3), wordCount()).run().succeeded();
        assertThat(job.out() + job.err()).isEqualTo(COUNTED);
    }

    /** mpirun only puts the processes on their hosts: none of its variables reaches them. */
    @Test
    void soTheyDoInSeparateNetworkNamespaces() throws Exception {
        Needs.program("mpirun", "openmpi-bin");
        Needs.namespaces();
        String pod = "exec env -i JOB_COMPLETION_INDEX=$OMPI_COMM_WORLD_RANK WORLD_SIZE=3 MASTER_ADDR=host-a"
                + " MASTER_PORT=29500 JSHMEM_SECRET=0123456789abcdef \"$@\"";
        Command.Result job = Command.of(Checkout.tool("two-hosts"), "-n", 3, "sh", "-c", pod, "sh", wordCount())
                .run()
                .succeeded();
        assertThat(job.out() + job.err()).isEqualTo(COUNTED);
    }

    /** As the containers of one pod are, which share an IPC namespace but can open nothing of each other's. */
    @Test
    void aPeInAnotherContainerIsReachedOverTcp() {
        String apart = "[ $RANK != 2 ] || set -- unshare --pid --fork --kill-child --mount-proc \"$@\"; exec \"$@\"";
        Command.Result job = Command.of(Jshmem.byVariables(3), "sh", "-c", apart, "sh", scene("routes"))
                .run();
        assertThat(job.succeeded().out()).isEqualTo("sm tcp\n");
    }

    @Test
    void theNameOfPeZeroMayResolveOnlyAfterAWhile() throws IOException {
        Path hosts = Files.createFile(folder.resolve("hosts"));
        Command.Result job = Command.of(Jshmem.byVariables(3), scene("late-name", "-Djdk.net.hosts.file=" + hosts))
                .env("MASTER_ADDR", "job-0.job")
                .run();
        assertThat(job.succeeded().out()).isEqualTo("sm sm\n");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void theOthersHearOfADeathWithinASecond(int dying) {
        Command.Result job =
                Command.of(Jshmem.byVariables(3), scene("dies"), dying).run();
        assertThat(job.out()).as("%s", job).isEqualTo(("PE " + dying + " is gone, in time: true\n").repeat(2));
    }

    @Test
    void theStatusOfGlobalExitIsEveryProcesss() {
        String report = "\"$@\"; echo status $?";
        Command.Result job = Command.of(Jshmem.byVariables(2), "sh", "-c", report, "sh", scene("exits"))
                .run();
        assertThat(job.out() + job.err()).isEqualTo("status 7\n".repeat(2));
    }

    @Test
    void execJoinsTooAndAProgramThatAPeStartsRunsAlone() {
        Command.Result job = Command.of(
                        Jshmem.byVariables(2), Jshmem.exec(Scene.class, "-J-Dlog=pe-{pe}"), "parent", scene("size"))
                .run();
        assertThat(job.succeeded().out().lines()).containsExactlyInAnyOrder("1 PEs", "pe-0 of 2", "pe-1 of 2");
    }

    @Test
    void aProcessThatCannotJoinDoesNotRunAlone() {
        for (String excluded : List.of("^threads", "^tcp")) {
            Command.Result job = Command.of(scene("size", "-Djshmem.bootstrap.select=" + excluded))
                    .env("WORLD_SIZE", "2")
                    .env("RANK", "1")
                    .run();
            assertThat(job.status()).as("%s", job).isNotZero();
            assertThat(job.err()).contains("ConfigurationException", "WORLD_SIZE=2");
            assertThat(job.out()).isEmpty();
        }
    }

    @Test
    void whatNeedsLinuxSaysSo() {
        Command.Result job = Command.of(scene("size", "-Dos.name=Mac OS X", "-Djshmem.spml.select=ucx"))
                .run();
        assertThat(job.err()).contains("spml ucx is not usable", "it needs Linux, and this is Mac OS X.");
    }

    static final class Scene {
        public static void main(String[] args) throws Exception {
            if (args[0].equals("late-name") && System.getenv("RANK").equals("1")) {
                Thread.ofPlatform().start(Scene::giveTheNameLater);
            }
            // The JVM would remember a failure for ten seconds.
            Security.setProperty("networkaddress.cache.negative.ttl", "0");
            Shmem.run(shmem -> {
                switch (args[0]) {
                    case "size" -> IO.println(shmem.nPes() + " PEs");
                    case "dies" -> die(shmem, Integer.parseInt(args[1]));
                    case "exits" -> exit(shmem);
                    case "parent" -> startChild(shmem, List.of(args).subList(1, args.length));
                    default -> {
                        if (shmem.myPe() == 0) {
                            IO.println(shmem.transportTo(1) + " " + shmem.transportTo(2));
                        }
                    }
                }
            });
        }

        private static void giveTheNameLater() {
            try {
                Thread.sleep(3000);
                Files.writeString(Path.of(System.getProperty("jdk.net.hosts.file")), "127.0.0.1 job-0.job\n");
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }

        private static void die(Shmem shmem, int dying) throws Exception {
            SymmetricLongs word = shmem.allocateLongs(1);
            try {
                if (shmem.myPe() == dying) {
                    Thread.sleep(200);
                    for (int pe = 0; pe < shmem.nPes(); pe++) {
                        word.on(pe).put(0, System.currentTimeMillis());
                    }
                    shmem.quiet();
                    Runtime.getRuntime().halt(9);
                }
                word.waitUntil(0, Cmp.LT, 0);
            } catch (PeerFailedException e) {
                IO.println("PE " + e.pe() + " is gone, in time: " + (System.currentTimeMillis() - word.get(0) < 1000));
                throw e;
            }
        }

        private static void exit(Shmem shmem) {
            if (shmem.myPe() == 1) {
                shmem.globalExit(7);
            }
            shmem.barrierAll();
        }

        private static void startChild(Shmem shmem, List<String> command) throws Exception {
            if (shmem.myPe() == 1) {
                new ProcessBuilder(command).inheritIO().start().waitFor();
            }
            IO.println(System.getProperty("log") + " of " + shmem.nPes());
        }
    }
}
