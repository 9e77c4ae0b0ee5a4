import org.jspecify.annotations.NullMarked;

/** The transport {@code tcp}, for PEs on other hosts. It makes no native call. */
@NullMarked
module io.jshmem.spml.tcp {
    requires io.jshmem.framework;
    requires io.jshmem.spml.common;
    requires jdk.net;

    opens io.jshmem.spml.tcp to
            io.jshmem.framework;

    provides io.jshmem.spi.spml.SpmlComponent with
            io.jshmem.spml.tcp.TcpComponent;
}
