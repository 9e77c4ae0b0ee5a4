package io.jshmem.mtl.psm;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.StructLayout;

/** The constants and layouts of {@code psm2.h}, {@code psm2_am.h} and {@code psm2_mq.h}. */
final class Abi {
    static final int VERSION_MAJOR = 2;
    static final int VERSION_MINOR = 1;

    static final int OK = 0;
    static final int OK_NO_PROGRESS = 1;
    static final int TIMEOUT = 11;
    static final int MQ_NO_COMPLETIONS = 60;

    static final long ERRHANDLER_NO_HANDLER = -2;
    static final int AFFINITY_SKIP = 0;
    static final int CLOSE_GRACEFUL = 0;
    static final int AM_FLAG_NONE = 0;
    static final int AM_FLAG_NOREPLY = 2;
    static final long MQ_ORDERMASK_NONE = 0;

    static final int UUID_BYTES = 16;
    static final int TAG_BYTES = 16;

    static final StructLayout OPEN_OPTIONS = MemoryLayout.structLayout(
            JAVA_LONG.withName("timeout"),
            JAVA_INT.withName("unit"),
            JAVA_INT.withName("affinity"),
            JAVA_INT.withName("shm_mbytes"),
            JAVA_INT.withName("sendbufs_num"),
            JAVA_LONG.withName("network_pkey"),
            JAVA_INT.withName("port"),
            JAVA_INT.withName("outsl"),
            JAVA_LONG.withName("service_id"),
            JAVA_INT.withName("path_res_type"),
            JAVA_INT.withName("senddesc_num"),
            JAVA_INT.withName("imm_size"),
            MemoryLayout.paddingLayout(4));

    static final StructLayout AM_PARAMETERS = MemoryLayout.structLayout(
            JAVA_INT.withName("max_handlers"),
            JAVA_INT.withName("max_nargs"),
            JAVA_INT.withName("max_request_short"),
            JAVA_INT.withName("max_reply_short"));

    static final StructLayout MQ_STATUS = MemoryLayout.structLayout(
            JAVA_LONG.withName("msg_tag"),
            JAVA_INT.withName("msg_length"),
            JAVA_INT.withName("nbytes"),
            JAVA_INT.withName("error_code"),
            MemoryLayout.paddingLayout(4),
            JAVA_LONG.withName("context"));

    private Abi() {}

    static long offset(StructLayout struct, String field) {
        return struct.byteOffset(MemoryLayout.PathElement.groupElement(field));
    }
}
