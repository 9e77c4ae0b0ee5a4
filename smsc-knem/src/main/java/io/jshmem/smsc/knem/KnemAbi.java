package io.jshmem.smsc.knem;

import static java.lang.foreign.MemoryLayout.paddingLayout;
import static java.lang.foreign.MemoryLayout.structLayout;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.StructLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** The numbers and structs of the driver's {@code knem_io.h}. */
final class KnemAbi {
    static final int VERSION = 0xd;

    static final long GET_INFO = 0x40104b10L;
    static final long CREATE_REGION = 0xc0204b21L;
    static final long DESTROY_REGION = 0x80084b22L;
    static final long INLINE_COPY = 0x80304b33L;

    static final int FEATURE_DMA = 1;
    static final int FLAG_DMA = 1;
    static final int STATUS_SUCCESS = 1;
    static final int PROT_READ = 1;
    static final int PROT_WRITE = 2;

    static final StructLayout INFO = structLayout(
            JAVA_INT.withName("abi"),
            JAVA_INT.withName("features"),
            JAVA_INT.withName("ignored_flags"),
            JAVA_INT.withName("forced_flags"));
    static final VarHandle INFO_ABI = field(INFO, "abi");
    static final VarHandle INFO_FEATURES = field(INFO, "features");

    static final StructLayout IOVEC = structLayout(JAVA_LONG.withName("base"), JAVA_LONG.withName("len"));
    static final VarHandle IOVEC_BASE = field(IOVEC, "base");
    static final VarHandle IOVEC_LENGTH = field(IOVEC, "len");

    static final StructLayout CREATE = structLayout(
            JAVA_LONG.withName("iovec_array"),
            JAVA_INT.withName("iovec_nr"),
            JAVA_INT.withName("flags"),
            JAVA_INT.withName("protection"),
            paddingLayout(4),
            JAVA_LONG.withName("cookie"));
    static final VarHandle CREATE_VECTORS = field(CREATE, "iovec_array");
    static final VarHandle CREATE_VECTOR_COUNT = field(CREATE, "iovec_nr");
    static final VarHandle CREATE_PROTECTION = field(CREATE, "protection");
    static final VarHandle CREATE_COOKIE = field(CREATE, "cookie");

    static final StructLayout COPY = structLayout(
            JAVA_LONG.withName("local_iovec_array"),
            JAVA_INT.withName("local_iovec_nr"),
            JAVA_INT.withName("write"),
            JAVA_LONG.withName("remote_cookie"),
            JAVA_LONG.withName("remote_offset"),
            JAVA_INT.withName("flags"),
            JAVA_INT.withName("current_status"),
            JAVA_INT.withName("async_status_index"),
            paddingLayout(4));
    static final VarHandle COPY_VECTORS = field(COPY, "local_iovec_array");
    static final VarHandle COPY_VECTOR_COUNT = field(COPY, "local_iovec_nr");
    static final VarHandle COPY_WRITE = field(COPY, "write");
    static final VarHandle COPY_COOKIE = field(COPY, "remote_cookie");
    static final VarHandle COPY_OFFSET = field(COPY, "remote_offset");
    static final VarHandle COPY_FLAGS = field(COPY, "flags");
    static final VarHandle COPY_STATUS = field(COPY, "current_status");

    private KnemAbi() {}

    /** A field of the struct at the start of a segment. */
    private static VarHandle field(StructLayout struct, String name) {
        return MethodHandles.insertCoordinates(struct.varHandle(MemoryLayout.PathElement.groupElement(name)), 1, 0L);
    }
}
