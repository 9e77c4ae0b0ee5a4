package io.jshmem.launcher;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "exec", description = "Be one PE, as in: mpirun -n 64 --bind-to none jshmem exec app.jar")
final class ExecCommand implements Callable<Integer> {
    @Mixin
    private JobOptions options = new JobOptions();

    @Mixin
    private ProgramWords program = new ProgramWords();

    @Override
    public Integer call() throws IOException {
        return program.command(options).becomePe();
    }
}
