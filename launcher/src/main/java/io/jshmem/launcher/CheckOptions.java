package io.jshmem.launcher;

import java.util.Map;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** {@code --check-ordering}, for {@code run} and {@code exec}. */
final class CheckOptions {
    /** The PEs then agree on a seed, and print it. */
    private static final String ANY_SEED = "on";

    @Option(
            names = "--check-ordering",
            arity = "0..1",
            paramLabel = "SEED",
            preprocessor = AttachedValueOnly.class,
            description = "Delay and reorder what the specification allows, to show a missing fence or quiet.")
    private @Nullable String seed;

    void applyTo(JobOptions options) {
        if (seed != null) {
            options.set("runtime.check-ordering", seed);
        }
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
