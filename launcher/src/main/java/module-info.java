import org.jspecify.annotations.NullMarked;

/** The {@code jshmem} command. It has no Java API. */
@NullMarked
module io.jshmem.launcher {
    requires info.picocli;
    requires io.jshmem.framework;
    requires io.jshmem.os;
    requires io.jshmem.runtime;
    requires jdk.compiler;
    requires jdk.unsupported;

    opens io.jshmem.launcher to
            info.picocli;
}
