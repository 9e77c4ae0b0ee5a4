package io.jshmem.launcher;

import io.jshmem.os.LauncherEnvironment;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What {@code mpirun}, {@code mpiexec}, {@code srun} or {@code torchrun} tells a process through its environment. */
record OuterLauncher(Map<String, String> environment) {
    /** Open MPI's, MPICH's, Cray's, torchrun's and Slurm's, which reads like "4(x2),3". */
    private static final List<String> LOCAL_SIZES = List.of(
            "OMPI_COMM_WORLD_LOCAL_SIZE",
            "MPI_LOCALNRANKS",
            "PMI_LOCAL_SIZE",
            "PALS_LOCAL_SIZE",
            "LOCAL_WORLD_SIZE",
            "SLURM_STEP_TASKS_PER_NODE");

    static OuterLauncher ofThisProcess() {
        return new OuterLauncher(LauncherEnvironment.variables());
    }

    /** The number that this process will have as a PE; 0 if it is a job of its own. */
    int rank() {
        List<String> names = LauncherEnvironment.namesSeveralRanks(environment)
                ? List.of("PMIX_RANK", "PMI_RANK", "RANK", "JOB_COMPLETION_INDEX")
                : List.of("PMIX_RANK", "PMI_RANK", "SLURM_PROCID");
        for (String name : names) {
            String value = environment.get(name);
            if (value != null && value.matches("\\d{1,9}")) {
                return Integer.parseInt(value);
            }
        }
        return 0;
    }

    /** A batch script, or the one shell of {@code srun --pty}, is no PE. */
    boolean isPresent() {
        return environment.containsKey("PMIX_RANK")
                || environment.containsKey("PMI_RANK")
                || LauncherEnvironment.namesSeveralRanks(environment)
                || LauncherEnvironment.signOfSeveralRanks(environment).isPresent();
    }

    /** How many PEs share this machine; where nodes differ, the most. */
    int pesOnThisNode() {
        for (String name : LOCAL_SIZES) {
            String value = environment.get(name);
            if (value != null) {
                return Pattern.compile("(?:^|,)(\\d{1,6})")
                        .matcher(value)
                        .results()
                        .mapToInt(count -> Integer.parseInt(count.group(1)))
                        .reduce(1, Math::max);
            }
        }
        return 1;
    }
}
