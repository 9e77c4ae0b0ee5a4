import org.jspecify.annotations.NullMarked;

/** The memory provider {@code mmap}: shareable memory from a memfd or a file. */
@NullMarked
module io.jshmem.sshmem.mmap {
    requires io.jshmem.framework;
    requires io.jshmem.os;

    opens io.jshmem.sshmem.mmap to
            io.jshmem.framework;

    provides io.jshmem.spi.sshmem.SshmemComponent with
            io.jshmem.sshmem.mmap.MmapComponent;
}
