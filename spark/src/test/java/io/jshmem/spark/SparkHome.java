package io.jshmem.spark;

import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.spi.ToolProvider;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.launcher.JavaModuleOptions;

/**
 * An installation of Spark, made of the jars that Maven fetched. Programs go through Spark's own {@code SparkSubmit}, with
 * jshmem in {@code --jars}, and in a network namespace of their own.
 */
public final class SparkHome {
    private final Path home;
    private final List<String> userJars = new ArrayList<>();

    /** Makes it in an empty folder. */
    SparkHome(Path home) throws IOException, URISyntaxException {
        this.home = home;
        Path jars = Files.createDirectory(home.resolve("jars"));
        Files.createFile(home.resolve("RELEASE"));
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            Path path = Path.of(entry);
            if (path.getFileName().toString().startsWith("jshmem")) {
                userJars.add(entry);
            } else if (entry.endsWith(".jar")) {
                Files.createSymbolicLink(jars.resolve(path.getFileName()), path);
            }
        }
        List<String> jar = new ArrayList<>(
                List.of("--create", "--file", home.resolve("app.jar").toString()));
        for (Class<?> type : List.of(SparkShmem.class, SparkHome.class)) {
            Path classes = Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
            jar.addAll(List.of("-C", classes.toString(), "."));
        }
        ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, jar.toArray(String[]::new));
        Files.writeString(Files.createDirectory(home.resolve("conf")).resolve("log4j2.properties"), """
                rootLogger.level = off
                """);
    }

    /** For {@code benchmarks/spark}: takes an empty folder and the arguments of {@code SparkRegression}. */
    public static void main(String[] args) throws IOException, URISyntaxException {
        Command job = new SparkHome(Path.of(args[0]))
                .submit("local-cluster[2,1,1024]", "SparkRegression")
                .within(Duration.ofHours(1));
        System.out.print(job.with(List.of(args).subList(1, args.length))
                .run()
                .succeeded()
                .out());
    }

    /** Append the program's arguments. */
    Command submit(String master, String main, String... jvmOptions) {
        Needs.namespaces();
        String javaHome = System.getProperty("java.home");
        return Command.of(Checkout.tool("loopback-only"), javaHome + "/bin/java", List.of(jvmOptions))
                .with(List.of(JavaModuleOptions.defaultModuleOptionArray()))
                .with("-cp", home.resolve("conf") + File.pathSeparator + home.resolve("jars/*"))
                .with("org.apache.spark.deploy.SparkSubmit", "--master", master, "--class", main)
                .with("--conf", "spark.ui.enabled=false", "--conf", "spark.local.dir=" + home)
                .with("--conf", "spark.executor.extraJavaOptions=" + String.join(" ", jvmOptions))
                .with("--jars", String.join(",", userJars), home.resolve("app.jar"))
                .env("JAVA_HOME", javaHome)
                .env("SPARK_HOME", home.toString())
                .env("SPARK_SCALA_VERSION", "2.13")
                .env("SPARK_LOCAL_IP", "127.0.0.1")
                .in(home);
    }

    /** Waits for the two executors of a local cluster. The list counts the driver too. */
    public static void awaitExecutors(JavaSparkContext spark) {
        for (int look = 0;
                !spark.isLocal() && spark.sc().getExecutorMemoryStatus().size() < 3;
                look++) {
            if (look == 2000) {
                throw new AssertionError("The executors did not come up");
            }
            LockSupport.parkNanos(50_000_000);
        }
    }
}
