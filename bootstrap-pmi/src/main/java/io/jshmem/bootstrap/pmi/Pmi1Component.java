package io.jshmem.bootstrap.pmi;

import io.jshmem.os.InheritedSocket;
import io.jshmem.os.LauncherEnvironment;
import io.jshmem.os.NativeAccess;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.bootstrap.Bootstrap;
import io.jshmem.spi.bootstrap.BootstrapComponent;
import jakarta.inject.Inject;
import java.util.List;

/** The bootstrap {@code pmi1}, for MPICH's mpiexec and {@code srun --mpi=pmi2}. It needs no library. */
public final class Pmi1Component implements BootstrapComponent {
    @Override
    public String name() {
        return "pmi1";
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
        for (String variable : List.of("PMI_FD", "PMI_RANK", "PMI_SIZE")) {
            if (number(variable) < 0) {
                return Probe.unusable("this process was not started by mpiexec or srun --mpi=pmi2 (" + variable
                        + " holds no number)");
            }
        }
        int descriptor = number("PMI_FD");
        return InheritedSocket.isOpen(descriptor)
                ? Probe.usable("PMI-1 on descriptor " + descriptor)
                : Probe.unusable("PMI_FD=" + descriptor + " is not an open socket. A wrapper between the launcher and"
                        + " java closed it: let the wrapper pass its descriptors on, or exec java.");
    }

    @Override
    public Class<? extends Bootstrap> moduleClass() {
        return Pmi1Bootstrap.class;
    }

    private static int number(String variable) {
        try {
            return Integer.parseInt(LauncherEnvironment.variables().getOrDefault(variable, ""));
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    static final class Pmi1Bootstrap extends PmiBootstrap {
        @Inject
        Pmi1Bootstrap(Settings settings) {
            super(settings, Pmi1Bootstrap::connect);
        }

        private static Launcher connect(Launcher.Events events) {
            Pmi1Wire wire = Pmi1Wire.open(new InheritedSocket(number("PMI_FD")), events);
            return new Pmi1Launcher(wire, number("PMI_RANK"), number("PMI_SIZE"));
        }
    }
}
