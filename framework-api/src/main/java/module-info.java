import org.jspecify.annotations.NullMarked;

/** The five framework interfaces, which are all that a component needs, and the machinery that selects among them. */
@NullMarked
module io.jshmem.framework {
    requires transitive jakarta.inject;
    requires transitive org.jspecify;
    requires io.jshmem.shaded;

    exports io.jshmem.mca to
            io.jshmem.check,
            io.jshmem.launcher,
            io.jshmem.runtime,
            io.jshmem.tck;
    exports io.jshmem.spi;
    exports io.jshmem.spi.bootstrap;
    exports io.jshmem.spi.memheap;
    exports io.jshmem.spi.smsc;
    exports io.jshmem.spi.spml;
    exports io.jshmem.spi.sshmem;

    uses io.jshmem.spi.bootstrap.BootstrapComponent;
    uses io.jshmem.spi.memheap.MemheapComponent;
    uses io.jshmem.spi.smsc.SmscComponent;
    uses io.jshmem.spi.spml.SpmlComponent;
    uses io.jshmem.spi.sshmem.SshmemComponent;
}
