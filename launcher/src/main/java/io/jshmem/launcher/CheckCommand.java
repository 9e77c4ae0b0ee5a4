package io.jshmem.launcher;

import io.jshmem.spi.SetupException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = "Test and measure the nodes and their network. Under mpirun or srun, be one PE of that.")
final class CheckCommand implements Callable<Integer> {
    @Mixin
    private RunOptions run = new RunOptions();

    @Option(
            names = "--duration",
            paramLabel = "DURATION",
            converter = TimeoutOption.DurationConverter.class,
            description = "How long to repeat each test; by default 1s.")
    private Duration duration = Duration.ofSeconds(1);

    @Option(
            names = "--stall-timeout",
            paramLabel = "DURATION",
            converter = TimeoutOption.DurationConverter.class,
            description = "How long one round of a test may take; by default 40s.")
    private Duration stallTimeout = Duration.ofSeconds(40);

    @Mixin
    private JobOptions options = new JobOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (stallTimeout.isZero() || stallTimeout.toDays() > 30 || duration.toDays() > 30) {
            throw new SetupException("--stall-timeout must be above 0, and it and --duration at most 30d");
        }
        UserProgram check = new UserProgram("io.jshmem.check.Check", Installation.check());
        List<String> arguments = List.of(
                Long.toString(duration.toMillis()),
                Long.toString(stallTimeout.toMillis()),
                String.valueOf(CheckCommand.class.getPackage().getImplementationVersion()));
        PeCommand command = new PeCommand(options, check, arguments);
        return OuterLauncher.ofThisProcess().isPresent()
                ? command.becomePe(Duration.ZERO)
                : run.run(run.pes(2), command, Duration.ZERO);
    }
}
