/** jshmem's own copies of Guice, Guava, ASM, Typesafe Config and FastCSV. The pom moves them here. */
module io.jshmem.shaded {
    requires transitive jakarta.inject;
    requires java.logging;
    requires static jdk.unsupported;

    exports io.jshmem.shaded.config to
            io.jshmem.framework;
    exports io.jshmem.shaded.fastcsv.reader to
            io.jshmem.data;
    exports io.jshmem.shaded.guava.util.concurrent to
            io.jshmem.framework;
    exports io.jshmem.shaded.guice to
            io.jshmem.framework;
    exports io.jshmem.shaded.guice.binder to
            io.jshmem.framework;
    exports io.jshmem.shaded.guice.matcher to
            io.jshmem.framework;
    exports io.jshmem.shaded.guice.spi to
            io.jshmem.framework;
}
