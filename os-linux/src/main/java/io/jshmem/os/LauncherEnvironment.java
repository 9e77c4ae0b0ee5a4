package io.jshmem.os;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * The variables by which mpirun, mpiexec, srun or torchrun gives this process its place in a job.
 *
 * <p>A program that a PE starts inherits them, and must not take the PE's place. A wrapper script passes them on in the
 * same way, and then they do count. So a PE marks itself with a thread of a known name, and a process looks for that
 * mark among its ancestors. A variable would not do as the mark, since Java hands its children a copy of the
 * environment from before it could be set.
 */
public final class LauncherEnvironment {
    private static final String MARK = "jshmem-is-pe";
    private static final List<String> PLACE = List.of(
            "PMIX_NAMESPACE",
            "PMIX_RANK",
            "PMI_FD",
            "PMI_RANK",
            "PMI_SIZE",
            "PALS_APID",
            "PALS_RANKID",
            "SLURM_STEP_ID",
            "SLURM_PROCID",
            "WORLD_SIZE",
            "RANK",
            "JOB_COMPLETION_INDEX",
            "MASTER_PORT");

    /** What launchers set to the number of processes. Slurm's is that of a step, so a batch script itself is free. */
    private static final List<String> SIZES = List.of(
            "OMPI_COMM_WORLD_SIZE",
            "PMI_SIZE",
            "SLURM_STEP_NUM_TASKS",
            "MV2_COMM_WORLD_SIZE",
            "FLUX_JOB_SIZE",
            "JSM_NAMESPACE_SIZE",
            "PALS_LOCAL_SIZE");

    /** What launchers set that may give no size. Cray's give none for the whole job. */
    private static final List<String> RANKS = List.of("PMIX_RANK", "PMI_RANK", "PMI_ID", "PALS_RANKID", "ALPS_APP_PE");

    /** It hands out places that may read the same as those of a job in which it runs. */
    private static final String MPIEXEC_DAEMON = "hydra_pmi_proxy";

    private static final int MOST_ANCESTORS = 64;
    private static final Map<String, String> VARIABLES = startedByPe() ? Map.of() : System.getenv();

    private static boolean marked;

    private LauncherEnvironment() {}

    /** This process's environment; or an empty one, if the place that it names belongs to an ancestor. */
    public static Map<String, String> variables() {
        return VARIABLES;
    }

    /** Whether {@code WORLD_SIZE} asks for more than one PE. What is no number counts, so that it is refused and not ignored. */
    public static boolean namesSeveralRanks(Map<String, String> environment) {
        String size = environment.getOrDefault("WORLD_SIZE", "").strip();
        return !size.isEmpty() && !size.equals("1");
    }

    /** A variable which shows that a launcher has started several processes, or may have. Such a one must not run alone. */
    public static Optional<String> signOfSeveralRanks(Map<String, String> environment) {
        boolean knownAlone = false;
        for (String name : SIZES) {
            if (!environment.getOrDefault(name, "1").equals("1")) {
                return Optional.of(name);
            }
            knownAlone |= environment.containsKey(name) && !name.equals("PALS_LOCAL_SIZE");
        }
        for (String name : RANKS) {
            if (environment.containsKey(name)
                    && !(knownAlone && environment.get(name).equals("0"))) {
                return Optional.of(name);
            }
        }
        return Optional.empty();
    }

    /** Shows the processes that this one starts that its place is taken. */
    public static synchronized void takePlace() {
        if (!marked) {
            marked = true;
            Thread.ofPlatform().daemon().name(MARK).start(() -> {
                while (true) {
                    LockSupport.park();
                    var _ = Thread.interrupted();
                }
            });
        }
    }

    private static boolean startedByPe() {
        List<String> place = new ArrayList<>();
        for (String name : PLACE) {
            if (System.getenv(name) != null) {
                place.add(name.concat("=").concat(System.getenv(name)));
            }
        }
        if (place.isEmpty()) {
            return false;
        }
        try {
            Optional<ProcessHandle> ancestor = ProcessHandle.current().parent();
            for (int i = 0; i < MOST_ANCESTORS && ancestor.isPresent(); i++) {
                Path process = Path.of("/proc", Long.toString(ancestor.get().pid()));
                if (!List.of(read(process.resolve("environ")).split("\0", -1)).containsAll(place)
                        || read(process.resolve("comm")).strip().equals(MPIEXEC_DAEMON)) {
                    return false;
                }
                if (isMarked(process)) {
                    return true;
                }
                ancestor = ancestor.get().parent();
            }
        } catch (IOException | DirectoryIteratorException _) {
            // Another user's process, such as the launcher's daemon.
        }
        return false;
    }

    private static boolean isMarked(Path process) throws IOException {
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(process.resolve("task"))) {
            for (Path thread : threads) {
                try {
                    if (read(thread.resolve("comm")).strip().equals(MARK)) {
                        return true;
                    }
                } catch (IOException _) {
                    // That thread has just ended.
                }
            }
        }
        return false;
    }

    private static String read(Path file) throws IOException {
        return Files.readString(file, ISO_8859_1);
    }
}
