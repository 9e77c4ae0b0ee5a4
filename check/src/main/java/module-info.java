import org.jspecify.annotations.NullMarked;

/** The job behind {@code jshmem check}. It has no Java API. */
@NullMarked
module io.jshmem.check {
    requires io.jshmem.framework;
    requires io.jshmem.os;
    requires io.jshmem.runtime;

    opens io.jshmem.check to
            io.jshmem.runtime;
}
