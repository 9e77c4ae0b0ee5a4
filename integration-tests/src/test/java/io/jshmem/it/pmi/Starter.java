package io.jshmem.it.pmi;

import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The launchers that CI has. */
enum Starter {
    /** Without the last option, each job that fails takes two seconds longer. */
    MPIRUN(
            "mpirun.openmpi",
            "openmpi-bin",
            "--allow-run-as-root --oversubscribe --bind-to none --mca odls_base_sigkill_timeout 0"),
    MPIEXEC("mpiexec.mpich", "mpich", "-launcher fork");

    private final String program;
    private final String debianPackage;
    private final String options;

    Starter(String program, String debianPackage, String options) {
        this.program = program;
        this.debianPackage = debianPackage;
        this.options = options;
    }

    Command.Result run(int pes, Object... words) {
        Needs.program(program, debianPackage);
        Needs.namespaces();
        return Command.of(Checkout.tool("loopback-only"), program, List.of(options.split(" ", -1)), "-n", pes)
                .with(words)
                .within(Duration.ofMinutes(2))
                .run();
    }

    /** Two PEs that play one of the {@link Scenarios}, each a plain {@code java -cp ... Main}. */
    Command.Result play(String scenario, String... jvmOptions) {
        String[] all = Stream.concat(Stream.of("-XX:TieredStopAtLevel=1"), Stream.of(jvmOptions))
                .toArray(String[]::new);
        return run(2, Checkout.java(Scenarios.class, all), List.of(scenario.split(" ", -1)));
    }
}
