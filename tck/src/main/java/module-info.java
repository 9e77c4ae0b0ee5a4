import org.jspecify.annotations.NullMarked;

/** The conformance kit: a JUnit 5 suite for each of the five frameworks. */
@NullMarked
module io.jshmem.tck {
    requires transitive io.jshmem.framework;
    requires transitive org.junit.jupiter.api;

    exports io.jshmem.tck;
}
