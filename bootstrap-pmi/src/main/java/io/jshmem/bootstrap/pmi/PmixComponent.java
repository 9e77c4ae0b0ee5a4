package io.jshmem.bootstrap.pmi;

import io.jshmem.os.LauncherEnvironment;
import io.jshmem.os.NativeAccess;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.bootstrap.Bootstrap;
import io.jshmem.spi.bootstrap.BootstrapComponent;
import jakarta.inject.Inject;

/** The bootstrap {@code pmix}, for Open MPI's mpirun and {@code srun --mpi=pmix}. */
public final class PmixComponent implements BootstrapComponent {
    private static final String LIBRARY = "bootstrap.pmix.library";

    @Override
    public String name() {
        return "pmix";
    }

    @Override
    public int interfaceVersion() {
        return INTERFACE_VERSION;
    }

    @Override
    public Probe probe(Settings settings) {
        if (!NativeAccess.isAvailable()) {
            return Probe.unusable(NativeAccess.whyNot());
        }
        if (LauncherEnvironment.variables().get("PMIX_RANK") == null) {
            return Probe.unusable("this process was not started by mpirun or srun --mpi=pmix (PMIX_RANK is not set)");
        }
        String name = settings.getString(LIBRARY);
        try {
            return Probe.usable(new PmixLibrary(name).version());
        } catch (IllegalArgumentException e) {
            return Probe.unusable(
                    "cannot load " + name + " as a PMIx library. Install PMIx (libpmix2 on Debian, pmix on"
                            + " Red Hat), or set " + LIBRARY + " to the path of the launcher's libpmix.so.");
        }
    }

    @Override
    public Class<? extends Bootstrap> moduleClass() {
        return PmixBootstrap.class;
    }

    static final class PmixBootstrap extends PmiBootstrap {
        @Inject
        PmixBootstrap(Settings settings) {
            super(settings, events -> new PmixLauncher(new PmixLibrary(settings.getString(LIBRARY)), events));
        }
    }
}
