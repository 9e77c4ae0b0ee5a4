package io.jshmem.launcher;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "bench", description = "Measure latency and bandwidth. Under mpirun or srun, be one PE of that.")
final class BenchCommand implements Callable<Integer> {
    @Mixin
    private RunOptions run = new RunOptions();

    @Mixin
    private TimeoutOption timeout = new TimeoutOption();

    @Mixin
    private JobOptions options = new JobOptions();

    @Parameters(paramLabel = "NAME", description = "The tests to run; by default all.")
    private List<String> names = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        UserProgram bench = new UserProgram("io.jshmem.bench.Bench", Installation.benchmarks());
        PeCommand command = new PeCommand(options, bench, names);
        return OuterLauncher.ofThisProcess().isPresent()
                ? command.becomePe(timeout.limit)
                : run.run(run.pes(2), command, timeout.limit);
    }
}
