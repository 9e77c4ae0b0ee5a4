import org.jspecify.annotations.NullMarked;

/** The segment table, key exchange and the allocator {@code bestfit}. */
@NullMarked
module io.jshmem.memheap {
    requires transitive io.jshmem.framework;
    requires io.jshmem.os;

    exports io.jshmem.memheap to
            io.jshmem.runtime;

    opens io.jshmem.memheap.bestfit to
            io.jshmem.framework;

    provides io.jshmem.spi.memheap.MemheapComponent with
            io.jshmem.memheap.bestfit.BestFitComponent;
}
