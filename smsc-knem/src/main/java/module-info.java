import org.jspecify.annotations.NullMarked;

/** The single-copy component {@code knem}, for the kernel module of that name. */
@NullMarked
module io.jshmem.smsc.knem {
    requires io.jshmem.framework;
    requires io.jshmem.os;

    opens io.jshmem.smsc.knem to
            io.jshmem.framework;

    provides io.jshmem.spi.smsc.SmscComponent with
            io.jshmem.smsc.knem.KnemComponent;
}
