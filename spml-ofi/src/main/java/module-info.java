import org.jspecify.annotations.NullMarked;

/** The transport {@code ofi}, for PEs on other nodes. */
@NullMarked
module io.jshmem.spml.ofi {
    requires io.jshmem.framework;
    requires io.jshmem.os;
    requires io.jshmem.spml.common;

    opens io.jshmem.spml.ofi to
            io.jshmem.framework;

    provides io.jshmem.spi.spml.SpmlComponent with
            io.jshmem.spml.ofi.OfiComponent;
}
