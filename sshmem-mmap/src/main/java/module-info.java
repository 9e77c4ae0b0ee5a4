import org.jspecify.annotations.NullMarked;

/** The memory providers {@code mmap}, from a memfd or a file, and {@code arena}, in plain Java. */
@NullMarked
module io.jshmem.sshmem.mmap {
    requires io.jshmem.framework;
    requires io.jshmem.os;

    opens io.jshmem.sshmem.arena to
            io.jshmem.framework;
    opens io.jshmem.sshmem.mmap to
            io.jshmem.framework;

    provides io.jshmem.spi.sshmem.SshmemComponent with
            io.jshmem.sshmem.arena.ArenaComponent,
            io.jshmem.sshmem.mmap.MmapComponent;
}
