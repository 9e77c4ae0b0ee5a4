package io.jshmem.spml.ucx;

import static io.jshmem.spml.common.NativeStruct.half;
import static io.jshmem.spml.common.NativeStruct.struct;
import static io.jshmem.spml.common.NativeStruct.word;
import static java.lang.foreign.MemoryLayout.sequenceLayout;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.StructLayout;

/**
 * The constants and structs of {@code ucp.h}, under their C names. A struct ends with the last field that we set: its
 * mask tells UCX which fields count, and later versions only add to the end.
 */
final class UcpAbi {
    /** The interface that we ask for, which is the oldest library that works. */
    static final int API_MAJOR = 1;

    static final int API_MINOR = 13;

    static final int UCS_OK = 0;
    static final int UCS_INPROGRESS = 1;
    static final int UCS_ERR_NO_MEMORY = -4;
    static final int UCS_ERR_INVALID_PARAM = -5;
    static final int UCS_ERR_UNSUPPORTED = -22;
    static final int UCS_THREAD_MODE_SERIALIZED = 1;

    static final int UCP_PARAM_FIELD_FEATURES = 1;
    static final int UCP_PARAM_FIELD_MT_WORKERS_SHARED = 1 << 5;
    static final int UCP_PARAM_FIELD_ESTIMATED_NUM_EPS = 1 << 6;
    static final int UCP_PARAM_FIELD_ESTIMATED_NUM_PPN = 1 << 7;
    static final int UCP_FEATURE_RMA = 1 << 1;
    static final int UCP_FEATURE_AMO32 = 1 << 2;
    static final int UCP_FEATURE_AMO64 = 1 << 3;
    static final int UCP_FEATURE_WAKEUP = 1 << 4;
    static final int UCP_FEATURE_AM = 1 << 6;

    static final int UCP_AM_HANDLER_PARAM_FIELD_ID = 1;
    static final int UCP_AM_HANDLER_PARAM_FIELD_FLAGS = 1 << 1;
    static final int UCP_AM_HANDLER_PARAM_FIELD_CB = 1 << 2;
    static final int UCP_AM_HANDLER_PARAM_FIELD_ARG = 1 << 3;
    static final int UCP_AM_FLAG_WHOLE_MSG = 1;
    static final int UCP_AM_SEND_FLAG_EAGER = 1 << 1;

    static final int UCP_WORKER_PARAM_FIELD_THREAD_MODE = 1;
    static final int UCP_WORKER_PARAM_FIELD_FLAGS = 1 << 5;
    static final int UCP_WORKER_FLAG_IGNORE_REQUEST_LEAK = 1;

    static final int UCP_EP_PARAM_FIELD_REMOTE_ADDRESS = 1;
    static final int UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE = 1 << 1;
    static final int UCP_EP_PARAM_FIELD_ERR_HANDLER = 1 << 2;
    static final int UCP_ERR_HANDLING_MODE_PEER = 1;
    static final int UCP_EP_CLOSE_FLAG_FORCE = 1;

    static final int UCP_MEM_MAP_PARAM_FIELD_ADDRESS = 1;
    static final int UCP_MEM_MAP_PARAM_FIELD_LENGTH = 1 << 1;
    static final int UCP_MEM_MAP_PARAM_FIELD_FLAGS = 1 << 2;
    static final int UCP_MEM_MAP_PARAM_FIELD_PROT = 1 << 3;
    static final int UCP_MEM_MAP_NONBLOCK = 1;
    static final int UCP_MEM_MAP_ALLOCATE = 1 << 1;
    static final int UCP_MEM_MAP_PROT_LOCAL_READ = 1;
    static final int UCP_MEM_MAP_PROT_LOCAL_WRITE = 1 << 1;
    static final int UCP_MEM_MAP_PROT_REMOTE_READ = 1 << 8;
    static final int UCP_MEM_MAP_PROT_REMOTE_WRITE = 1 << 9;
    static final int UCP_MEM_ATTR_FIELD_ADDRESS = 1;

    static final int UCP_OP_ATTR_FIELD_DATATYPE = 1 << 3;
    static final int UCP_OP_ATTR_FIELD_FLAGS = 1 << 4;
    static final int UCP_OP_ATTR_FIELD_REPLY_BUFFER = 1 << 5;
    static final int UCP_OP_ATTR_FIELD_MEMH = 1 << 8;
    static final int UCP_DATATYPE_SHIFT = 3;

    static final int UCP_ATOMIC_OP_ADD = 0;
    static final int UCP_ATOMIC_OP_SWAP = 1;
    static final int UCP_ATOMIC_OP_CSWAP = 2;
    static final int UCP_ATOMIC_OP_AND = 3;
    static final int UCP_ATOMIC_OP_OR = 4;
    static final int UCP_ATOMIC_OP_XOR = 5;

    static final StructLayout PARAMS = struct(
            "ucp_params_t",
            word("field_mask"),
            word("features"),
            word("request_size"),
            word("request_init"),
            word("request_cleanup"),
            word("tag_sender_mask"),
            half("mt_workers_shared"),
            word("estimated_num_eps"),
            word("estimated_num_ppn"));

    static final StructLayout WORKER_PARAMS = struct(
            "ucp_worker_params_t",
            word("field_mask"),
            half("thread_mode"),
            sequenceLayout(16, JAVA_LONG).withName("cpu_mask"),
            half("events"),
            word("user_data"),
            half("event_fd"),
            word("flags"));

    static final StructLayout EP_PARAMS = struct(
            "ucp_ep_params_t",
            word("field_mask"),
            word("address"),
            half("err_mode"),
            word("err_handler.cb"),
            word("err_handler.arg"));

    static final StructLayout MEM_MAP_PARAMS = struct(
            "ucp_mem_map_params_t", word("field_mask"), word("address"), word("length"), half("flags"), half("prot"));

    static final StructLayout AM_HANDLER_PARAM =
            struct("ucp_am_handler_param_t", word("field_mask"), half("id"), half("flags"), word("cb"), word("arg"));

    static final StructLayout MEM_ATTR = struct("ucp_mem_attr_t", word("field_mask"), word("address"));

    static final StructLayout REQUEST_PARAM = struct(
            "ucp_request_param_t",
            half("op_attr_mask"),
            half("flags"),
            word("request"),
            word("cb"),
            word("datatype"),
            word("user_data"),
            word("reply_buffer"),
            half("memory_type"),
            word("recv_info"),
            word("memh"));

    private UcpAbi() {}
}
