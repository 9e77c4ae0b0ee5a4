import org.jspecify.annotations.NullMarked;

/** The package {@code io.jshmem}. Programs require the module {@code io.jshmem}, which brings the components too. */
@NullMarked
module io.jshmem.runtime {
    requires transitive org.jspecify;
    requires io.jshmem.framework;
    requires io.jshmem.memheap;
    requires io.jshmem.os;
    requires jdk.jfr;
    requires jdk.management;
    requires jdk.net;

    exports io.jshmem;
    exports io.jshmem.runtime.bootstrap to
            io.jshmem.launcher;
    exports io.jshmem.runtime.control to
            io.jshmem.launcher;
    exports io.jshmem.runtime.local to
            io.jshmem.launcher;
    exports io.jshmem.runtime.startup to
            io.jshmem.check;

    opens io.jshmem.runtime.bootstrap to
            io.jshmem.framework;
    opens io.jshmem.runtime.local to
            io.jshmem.framework;
    opens io.jshmem.runtime.profile to
            jdk.jfr;
    opens io.jshmem.runtime.tcp to
            io.jshmem.framework;

    provides io.jshmem.spi.bootstrap.BootstrapComponent with
            io.jshmem.runtime.bootstrap.SingletonComponent,
            io.jshmem.runtime.bootstrap.ThreadsComponent,
            io.jshmem.runtime.local.LocalComponent,
            io.jshmem.runtime.tcp.TcpBootstrapComponent;
}
