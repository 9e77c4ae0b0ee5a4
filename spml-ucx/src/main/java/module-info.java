import org.jspecify.annotations.NullMarked;

/** The transport {@code ucx}, for PEs on other nodes, and the memory provider of the same name. */
@NullMarked
module io.jshmem.spml.ucx {
    requires io.jshmem.framework;
    requires io.jshmem.os;
    requires io.jshmem.spml.common;

    opens io.jshmem.spml.ucx to
            io.jshmem.framework;

    provides io.jshmem.spi.spml.SpmlComponent with
            io.jshmem.spml.ucx.UcxComponent;
    provides io.jshmem.spi.sshmem.SshmemComponent with
            io.jshmem.spml.ucx.UcxMemoryComponent;
}
