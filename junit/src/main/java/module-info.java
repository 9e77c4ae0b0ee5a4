import org.jspecify.annotations.NullMarked;

/** Runs a JUnit 5 test method on several PEs. */
@NullMarked
module io.jshmem.junit {
    requires transitive io.jshmem;
    requires transitive org.junit.jupiter.api;
    requires java.management;

    exports io.jshmem.junit;

    opens io.jshmem.junit to
            org.junit.platform.commons;
}
