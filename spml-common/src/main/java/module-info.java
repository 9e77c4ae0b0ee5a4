import org.jspecify.annotations.NullMarked;

/** What jshmem's own transports share. It is no part of the component interfaces. */
@NullMarked
@SuppressWarnings("module") // The transports are built later.
module io.jshmem.spml.common {
    requires transitive io.jshmem.framework;
    requires io.jshmem.os;

    exports io.jshmem.spml.common to
            io.jshmem.mtl.psm,
            io.jshmem.spml.ofi,
            io.jshmem.spml.sm,
            io.jshmem.spml.tcp,
            io.jshmem.spml.ucx;
}
