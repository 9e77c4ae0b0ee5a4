package io.jshmem.runtime.bootstrap;

import io.jshmem.os.LauncherEnvironment;
import io.jshmem.spi.Component;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.bootstrap.Bootstrap;
import io.jshmem.spi.bootstrap.BootstrapComponent;
import jakarta.inject.Inject;
import java.util.Map;
import java.util.Optional;

/** A job of one PE, for a program that no launcher started. */
public final class SingletonComponent implements BootstrapComponent {

    /** For {@link java.util.ServiceLoader}. */
    public SingletonComponent() {}

    @Override
    public String name() {
        return "singleton";
    }

    @Override
    public int interfaceVersion() {
        return Component.INTERFACE_VERSION;
    }

    @Override
    public Probe probe(Settings settings) {
        boolean askedFor = settings.getString("bootstrap.select").equals(name());
        return probe(askedFor ? Map.of() : LauncherEnvironment.variables());
    }

    static Probe probe(Map<String, String> environment) {
        if (LauncherEnvironment.namesSeveralRanks(environment)) {
            return Probe.unusable(
                    "this process is one PE of a job (WORLD_SIZE=" + environment.get("WORLD_SIZE")
                            + "), which the bootstrap tcp joins. For unrelated jobs of one PE each, set bootstrap = singleton.");
        }
        Optional<String> sign = LauncherEnvironment.signOfSeveralRanks(environment);
        return sign.isPresent() ? underLauncher(sign.get(), environment) : Probe.usable("a job of one PE");
    }

    private static Probe underLauncher(String variable, Map<String, String> environment) {
        return Probe.unusable("a launcher started this process (" + variable + "=" + environment.get(variable)
                + "), so it will not run alone. "
                + (environment.containsKey("PALS_RANKID") || environment.containsKey("ALPS_APP_PE")
                        ? "Give Cray's mpiexec or aprun --pmi=pmix; that needs libpmix."
                        : "Use srun --mpi=pmix or srun --mpi=pmi2; mpirun needs libpmix.")
                + " For unrelated jobs of one PE each, set bootstrap = singleton.");
    }

    @Override
    public Class<? extends Bootstrap> moduleClass() {
        return Alone.class;
    }

    static final class Alone extends InProcessBootstrap {
        @Inject
        Alone() {
            super(new ThreadRank(new ThreadJobState(1), 0));
        }
    }
}
