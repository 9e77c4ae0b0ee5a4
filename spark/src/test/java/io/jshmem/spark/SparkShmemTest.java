package io.jshmem.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.testing.Checkout;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real Spark. One application plays many scenes, since each takes seconds to start. */
@Tag("slow")
class SparkShmemTest {
    @TempDir
    static Path home;

    private static SparkHome spark;

    @BeforeAll
    static void install() throws IOException, URISyntaxException {
        spark = new SparkHome(home);
    }

    /** JUnit would warn of each link that leads out of its folder. */
    @AfterAll
    static void unlinkJars() throws IOException {
        try (DirectoryStream<Path> links = Files.newDirectoryStream(home.resolve("jars"))) {
            for (Path link : links) {
                Files.delete(link);
            }
        }
    }

    private static String run(String master, String main, Object... arguments) {
        return spark.submit(master, main, Checkout.QUICK_JIT, "-XX:+UseSerialGC")
                .with(arguments)
                .run()
                .succeeded()
                .out();
    }

    @Test
    @Tag("full")
    void fourTasksOfOneExecutor() {
        assertThat(run("local[4]", Scenes.class.getName(), 4, "sums", "throws", "cancelled")
                        .lines())
                .containsExactly("sums passed", "throws passed", "cancelled passed");
    }

    @Test
    void twoExecutors() {
        assertThat(run("local-cluster[2,1,1024]", Scenes.class.getName(), 2, "sums", "throws", "cancelled", "killed")
                        .lines())
                .containsExactly("sums passed", "throws passed", "cancelled passed", "killed passed");
    }

    /** Its two tasks share one executor. */
    @Test
    void theExampleGivesSparksOwnWeights() {
        assertThat(run("local[2]", "SparkRegression", 50, 1000, 20, 1)).contains("the weights agree");
    }

    @Test
    @Tag("full")
    void theExampleReadsAFile() throws IOException {
        Path file = Files.writeString(home.resolve("points"), "+1 1:1 3:0.5\r\n-1 2:1 3:0.5\r\n\r\n");
        assertThat(run("local[3]", "LogisticRegression", file, 3)).matches("\\[(3\\.\\d{6})\\d*, -\\1\\d*, \\S+]\n");
    }
}
