package io.jshmem.launcher;

import io.jshmem.launcher.job.JobSpec;
import io.jshmem.launcher.job.LocalJob;
import io.jshmem.spi.SetupException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a job that this launcher starts and watches. */
final class RunOptions {
    static final int MOST_PES = 1024;

    @Option(
            names = {"-n", "-np", "--np"},
            paramLabel = "N",
            description = "The number of PEs; by default one for each processor, and 2 for bench and check.")
    @Nullable
    Integer pes;

    @Option(names = "--tag-output", description = "Start each line of output with its PE's number.")
    boolean tagOutput;

    @Option(
            names = "--output-dir",
            paramLabel = "DIR",
            description = "Also write each PE's output to DIR/pe-N.out and DIR/pe-N.err.")
    @Nullable
    Path outputFolder;

    int pes(int byDefault) {
        int count = pes == null ? Math.min(byDefault, MOST_PES) : pes;
        if (count < 1 || count > MOST_PES) {
            throw new SetupException("-n " + count + " is out of range: jshmem run starts 1 to " + MOST_PES + " PEs");
        }
        return count;
    }

    /** Runs the job, and returns its status. */
    int run(int count, PeCommand command, Duration timeout) throws IOException, InterruptedException {
        return LocalJob.run(new JobSpec(
                count,
                command::words,
                command.variables(),
                WritableFolders.forSockets(),
                tagOutput,
                outputFolder,
                command.gracePeriod(),
                timeout));
    }
}
