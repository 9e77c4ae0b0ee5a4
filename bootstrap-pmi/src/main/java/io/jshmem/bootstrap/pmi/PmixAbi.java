package io.jshmem.bootstrap.pmi;

import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static java.lang.foreign.MemoryLayout.paddingLayout;
import static java.lang.foreign.MemoryLayout.sequenceLayout;
import static java.lang.foreign.MemoryLayout.structLayout;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.StructLayout;

/** The layouts and constants of {@code pmix_common.h}, which versions 4 to 6 share. */
final class PmixAbi {
    static final StructLayout PROC = structLayout(sequenceLayout(256, JAVA_BYTE), JAVA_INT.withName("rank"));

    /** {@code data} starts a union: a scalar, a string, or the bytes of a byte object, whose size follows. */
    static final StructLayout VALUE = structLayout(
            JAVA_SHORT.withName("type"),
            paddingLayout(6),
            JAVA_LONG.withName("data"),
            JAVA_LONG.withName("size"),
            paddingLayout(8));

    static final StructLayout INFO =
            structLayout(sequenceLayout(512, JAVA_BYTE), JAVA_INT, paddingLayout(4), VALUE.withName("value"));

    static final long PROC_RANK = PROC.byteOffset(groupElement("rank"));
    static final long VALUE_TYPE = VALUE.byteOffset(groupElement("type"));
    static final long VALUE_DATA = VALUE.byteOffset(groupElement("data"));
    static final long VALUE_SIZE = VALUE.byteOffset(groupElement("size"));
    static final long INFO_VALUE = INFO.byteOffset(groupElement("value"));

    static final short BOOL = 1;
    static final short STRING = 3;
    static final short BYTE_OBJECT = 27;

    static final int SUCCESS = 0;
    static final int ERR_TIMEOUT = -24;
    static final int ERR_NOT_FOUND = -46;
    static final int ERR_LOST_CONNECTION = -61;

    /** {@code PMIX_ERR_LOST_CONNECTION_TO_SERVER}, which versions 2 and 3 raise instead. */
    static final int ERR_LOST_CONNECTION_TO_SERVER = -101;

    static final int OPERATION_SUCCEEDED = -157;
    static final int EVENT_ACTION_COMPLETE = -334;
    static final int EXTERNAL_ERR_BASE = -3000;

    static final int RANK_WILDCARD = -2;
    static final int GLOBAL = 3;
    static final int RANGE_LOCAL = 2;

    static final String JOB_SIZE = "pmix.job.size";
    static final String LOCAL_SIZE = "pmix.local.size";
    static final String COLLECT_DATA = "pmix.collect";
    static final String EVENT_NON_DEFAULT = "pmix.evnondef";
    static final String EVENT_TEXT_MESSAGE = "pmix.evtext";

    private PmixAbi() {}
}
