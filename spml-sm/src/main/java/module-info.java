import org.jspecify.annotations.NullMarked;

/** The transport {@code sm}, for the PEs of one node. */
@NullMarked
module io.jshmem.spml.sm {
    requires io.jshmem.framework;
    requires io.jshmem.os;
    requires io.jshmem.spml.common;

    opens io.jshmem.spml.sm to
            io.jshmem.framework;

    provides io.jshmem.spi.spml.SpmlComponent with
            io.jshmem.spml.sm.SmComponent;
}
