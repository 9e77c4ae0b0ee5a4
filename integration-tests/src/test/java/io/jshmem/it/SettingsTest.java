package io.jshmem.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.HeapExhaustedException;
import io.jshmem.Shmem;
import io.jshmem.it.support.Jshmem;
import io.jshmem.mca.Mca;
import io.jshmem.spi.Settings;
import io.jshmem.testing.Command;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Settings as they travel from the command line, the environment and files to every PE. */
@Tag("slow")
class SettingsTest {
    /** The first is given at the lowest level only, the second at the two lowest, and so on. */
    private static final List<String> STAIRS = List.of(
            "spml.sm.priority",
            "sshmem.mmap.priority",
            "memheap.bestfit.priority",
            "bootstrap.singleton.priority",
            "bootstrap.threads.priority");

    /** Keeps the components that load native libraries from being probed. */
    private static final List<String> PLAIN =
            List.of("--mca", "sshmem", "mmap", "--mca", "bootstrap", "local,singleton");

    @TempDir
    Path folder;

    static final class Report {
        public static void main(String[] args) {
            Shmem.builder().set("memheap_max_size", "96M").run(shmem -> {
                shmem.allocateBytes(80 << 20).free();
                assertThatThrownBy(() -> shmem.allocateBytes(100 << 20)).isInstanceOf(HeapExhaustedException.class);
                Settings settings = Mca.load(Map.of()).settings();
                IO.println(shmem.myPe() + " "
                        + STAIRS.stream().map(settings::getString).toList());
            });
        }
    }

    @Test
    void everyPeResolvesTheLevelsInOrder() throws IOException {
        Files.write(folder.resolve("application.conf"), level(1, "jshmem.%s = %s"));
        List<String> lines = level(2, "%s = %s");
        lines.addAll(List.of("spml = sm", "spml_absent_priority = 1", "sshmem = mmap"));
        Path config = Files.writeString(folder.resolve("site.conf"), "\uFEFF" + String.join("\r\n", lines));
        Command run = Jshmem.command(
                "run", "-n", 2, "-cp", folder + File.pathSeparator + Jshmem.classPath(), "--config", config);
        for (String variable : level(3, "JSHMEM_MCA_%s=%s")) {
            int equals = variable.indexOf('=');
            run.env(variable.substring(0, equals).replace('.', '_').replace('-', '_'), variable.substring(equals + 1));
        }
        level(4, "-Djshmem.%s=%s").forEach(option -> run.with("-J", option));
        level(5, "%s %s").forEach(pair -> run.with("--mca", List.of(pair.split(" ", 2))));
        run.env("SHMEM_SYMMETRIC_SIZE", "8.5mm");

        Command.Result result = run.with(Report.class.getName()).run().succeeded();

        assertThat(result.out().lines()).containsExactlyInAnyOrder("0 [1, 2, 3, 4, 5]", "1 [1, 2, 3, 4, 5]");
        assertThat(result.err().lines()).singleElement().asString().contains("\"absent\"", "site.conf:7");
    }

    /** Gives the level's number to its stair and those above, and a heap limit that only the builder's outranks. */
    private static List<String> level(int level, String form) {
        List<String> lines = new ArrayList<>();
        for (String key : STAIRS.subList(level - 1, STAIRS.size())) {
            lines.add(String.format(Locale.ROOT, form, key, level));
        }
        lines.add(String.format(Locale.ROOT, form, "memheap.max-size", level + "G"));
        return lines;
    }

    @Test
    void infoShowsValueSourceAndDescription() throws IOException {
        Path config = Files.writeString(folder.resolve("site.conf"), "# Ours\r\nspml = sm\r\nsmsc = ^cma\r\n");
        Command.Result result = Jshmem.command("info", "--all", "--config", config, PLAIN)
                .env("SHMEM_SYMMETRIC_SIZE", "3.1M")
                .run()
                .succeeded();
        assertThat(result.out())
                .containsPattern("smsc +cma +-  passed over: .*site.conf:3")
                .containsPattern("spml.select = sm\n +from \\S+site.conf:2.*\n +The transports")
                .containsPattern("memheap.size = 3.1M\n +from the environment variable SHMEM_SYMMETRIC_SIZE")
                .containsPattern("memheap.key-exchange = auto\n +default, from \\S*reference.conf:\\d+\n +\\w");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void mistakesExitWithTwoBeforeAnyPeStarts() throws IOException {
        assertRefused("Nearest: spml_sm_priority", "--mca", "spml_sm_prority", "1");
        assertRefused("no spml component \"xyz\". Installed, nearest first: ", "--mca", "spml", "xyz");
        Path config = Files.writeString(folder.resolve("site.conf"), "spml = sm\r\nmemheap_size = lots\r\n");
        assertRefused("(from " + config + ":2): expected a size", "--config", config);
    }

    private static void assertRefused(String message, Object... options) {
        Command.Result result = Jshmem.run(2, Report.class, options).run();
        assertThat(result.status()).as("%s", result).isEqualTo(2);
        assertThat(result.err().lines()).singleElement().asString().contains(message);
        assertThat(result.out()).isEmpty();
    }
}
