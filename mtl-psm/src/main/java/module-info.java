import org.jspecify.annotations.NullMarked;

/** The transport {@code psm}: remote access and atomics, built on PSM2's active messages and matched queues. */
@NullMarked
module io.jshmem.mtl.psm {
    requires io.jshmem.framework;
    requires io.jshmem.os;
    requires io.jshmem.spml.common;
    requires jdk.jfr;

    opens io.jshmem.mtl.psm to
            io.jshmem.framework,
            jdk.jfr;

    provides io.jshmem.spi.spml.SpmlComponent with
            io.jshmem.mtl.psm.PsmComponent;
}
