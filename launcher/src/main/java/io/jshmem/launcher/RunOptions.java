package io.jshmem.launcher;

import io.jshmem.launcher.job.JobSpec;
import io.jshmem.launcher.job.LocalJob;
import io.jshmem.spi.SetupException;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options of a job that this launcher starts and watches. */
final class RunOptions {
    static final int MOST_PES = 1024;

    @Option(
            names = {"-n", "-np", "--np"},
            paramLabel = "N",
            description = "The number of PEs; by default one for each processor, and 2 for bench.")
    private @Nullable Integer pes;

    @Option(names = "--tag-output", description = "Start each line of output with its PE's number.")
    private boolean tagOutput;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            converter = DurationConverter.class,
            description = "End the job after 90s, 5m or 2h, with a table of what each PE waits for.")
    private Duration timeout = Duration.ZERO;

    int pes(int byDefault) {
        int count = pes == null ? Math.min(byDefault, MOST_PES) : pes;
        if (count < 1 || count > MOST_PES) {
            throw new SetupException("-n " + count + " is out of range: jshmem run starts 1 to " + MOST_PES + " PEs");
        }
        return count;
    }

    /** Runs the job, and returns its status. */
    int run(int count, PeCommand command) throws IOException, InterruptedException {
        return LocalJob.run(new JobSpec(
                count,
                command::words,
                command.variables(),
                Scratch.forSockets(),
                tagOutput,
                command.gracePeriod(),
                timeout));
    }

    static final class DurationConverter implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            Matcher parts =
                    Pattern.compile("(\\d{1,9}(?:\\.\\d+)?) ?(ms|s|m|min|h|d|)").matcher(text.strip());
            if (!parts.matches()) {
                throw new TypeConversionException("'" + text + "' is no duration. Write 500ms, 90s, 5m, 2h or 1d.");
            }
            ChronoUnit unit = switch (parts.group(2)) {
                case "ms" -> ChronoUnit.MILLIS;
                case "m", "min" -> ChronoUnit.MINUTES;
                case "h" -> ChronoUnit.HOURS;
                case "d" -> ChronoUnit.DAYS;
                default -> ChronoUnit.SECONDS;
            };
            return Duration.ofMillis((long) Math.ceil(
                    Double.parseDouble(parts.group(1)) * unit.getDuration().toMillis()));
        }
    }
}
