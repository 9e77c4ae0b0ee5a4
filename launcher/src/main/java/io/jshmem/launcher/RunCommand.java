package io.jshmem.launcher;

import java.io.IOException;
import java.util.Map;
import java.util.Stack;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Start N PEs on this machine.")
final class RunCommand implements Callable<Integer> {
    private static final String ANY_SEED = "on";

    @Mixin
    private RunOptions run = new RunOptions();

    @Option(
            names = "--check-ordering",
            arity = "0..1",
            paramLabel = "SEED",
            preprocessor = AttachedValueOnly.class,
            description = "Delay and reorder what the specification allows, to show a missing fence or quiet.")
    private @Nullable String seed;

    @Mixin
    private JobOptions options = new JobOptions();

    @Mixin
    private ProgramWords program = new ProgramWords();

    @Override
    public Integer call() throws IOException, InterruptedException {
        int pes = run.pes(Runtime.getRuntime().availableProcessors());
        if (seed != null) {
            // Not 0 or 1, which read as switches.
            int random = ThreadLocalRandom.current().nextInt(2, 1_000_000);
            options.set("runtime.check-ordering", seed.equals(ANY_SEED) ? Integer.toString(random) : seed);
        }
        return run.run(pes, program.command(options));
    }

    /** Keeps a bare {@code --check-ordering} from taking PROGRAM as its seed. */
    static final class AttachedValueOnly implements IParameterPreprocessor {
        @Override
        @SuppressWarnings("JdkObsolete") // picocli's choice
        public boolean preprocess(Stack<String> args, CommandSpec command, ArgSpec option, Map<String, Object> info) {
            if (" ".equals(info.get("separator"))
                    && (args.isEmpty() || !args.peek().matches("\\d+"))) {
                args.push(ANY_SEED);
            }
            return false;
        }
    }
}
