package io.jshmem.launcher;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "exec", description = "Be one PE, as in: mpirun -n 64 --bind-to none jshmem exec app.jar")
final class ExecCommand implements Callable<Integer> {
    @Mixin
    TimeoutOption timeout = new TimeoutOption();

    @Mixin
    private CheckOptions check = new CheckOptions();

    @Mixin
    JobOptions options = new JobOptions();

    @Mixin
    ProgramWords program = new ProgramWords();

    @Override
    public Integer call() throws IOException {
        check.applyTo(options);
        return program.command(options).becomePe(timeout.limit);
    }
}
