package io.jshmem.launcher;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Start N PEs on this machine.")
final class RunCommand implements Callable<Integer> {
    @Mixin
    RunOptions run = new RunOptions();

    @Mixin
    TimeoutOption timeout = new TimeoutOption();

    @Mixin
    private CheckOptions check = new CheckOptions();

    @Option(
            names = "--debug",
            paramLabel = "PE[:PORT]",
            description = "That PE waits for a debugger on loopback, port 5005 by default. Nothing times out.")
    private @Nullable String debug;

    @Mixin
    JobOptions options = new JobOptions();

    @Mixin
    ProgramWords program = new ProgramWords();

    @Override
    public Integer call() throws IOException, InterruptedException {
        int pes = run.pes(Runtime.getRuntime().availableProcessors());
        check.applyTo(options);
        DebugTarget.refuseSharedPort(options.jvmOptions, pes);
        if (debug == null) {
            return run.run(pes, program.command(options), timeout.limit);
        }
        DebugTarget target = DebugTarget.of(debug, pes);
        options.set("runtime.startup-timeout", "0");
        options.set("runtime.hang-report", "0");
        PeCommand command = program.command(options);
        command.debug(target);
        System.err.println("jshmem: PE " + target.pe() + " waits for a debugger at " + target.address());
        return run.run(pes, command, Duration.ZERO);
    }
}
