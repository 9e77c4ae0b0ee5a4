import org.jspecify.annotations.NullMarked;

/** The bootstraps {@code pmix} and {@code pmi1}, which join a job that mpirun, srun or mpiexec started. */
@NullMarked
module io.jshmem.bootstrap.pmi {
    requires io.jshmem.framework;
    requires io.jshmem.os;

    opens io.jshmem.bootstrap.pmi to
            io.jshmem.framework;

    provides io.jshmem.spi.bootstrap.BootstrapComponent with
            io.jshmem.bootstrap.pmi.PmixComponent,
            io.jshmem.bootstrap.pmi.Pmi1Component;
}
