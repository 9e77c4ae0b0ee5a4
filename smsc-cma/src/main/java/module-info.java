import org.jspecify.annotations.NullMarked;

/** The single-copy component {@code cma}: Linux's cross-memory attach. */
@NullMarked
module io.jshmem.smsc.cma {
    requires io.jshmem.framework;
    requires io.jshmem.os;

    opens io.jshmem.smsc.cma to
            io.jshmem.framework;

    provides io.jshmem.spi.smsc.SmscComponent with
            io.jshmem.smsc.cma.CmaComponent;
}
