/** The benchmarks behind {@code jshmem bench}. */
@org.jspecify.annotations.NullMarked
module io.jshmem.bench {
    requires io.jshmem;
    requires java.management;

    exports io.jshmem.bench to
            io.jshmem.launcher;
}
