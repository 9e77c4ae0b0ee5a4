package io.jshmem.launcher;

import io.jshmem.os.LauncherEnvironment;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What {@code mpirun}, {@code mpiexec} or {@code srun} tells a process through its environment. */
record OuterLauncher(Map<String, String> environment) {
    /** Open MPI's, MPICH's and Slurm's, which reads like "4(x2),3". */
    private static final List<String> LOCAL_SIZES =
            List.of("OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "PMI_LOCAL_SIZE", "SLURM_STEP_TASKS_PER_NODE");

    static OuterLauncher ofThisProcess() {
        return new OuterLauncher(LauncherEnvironment.variables());
    }

    /** The number that this process will have as a PE; 0 if it is a job of its own. */
    int rank() {
        for (String name : List.of("PMIX_RANK", "PMI_RANK", "SLURM_PROCID")) {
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
                || !environment.getOrDefault("SLURM_STEP_NUM_TASKS", "1").equals("1");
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
