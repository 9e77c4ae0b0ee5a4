import org.jspecify.annotations.NullMarked;

/** The package {@code io.jshmem.data}. Programs require the module {@code io.jshmem}, which brings it. */
@NullMarked
module io.jshmem.data {
    requires transitive io.jshmem.runtime;
    requires io.jshmem.shaded;
    requires jdk.jfr;

    exports io.jshmem.data;

    opens io.jshmem.data to
            io.jshmem.runtime,
            jdk.jfr;
    opens io.jshmem.data.csv to
            io.jshmem.runtime;
    opens io.jshmem.data.store to
            io.jshmem.runtime;
}
