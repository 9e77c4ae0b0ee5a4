package io.jshmem.spml.ofi;

import static io.jshmem.spml.common.NativeStruct.half;
import static io.jshmem.spml.common.NativeStruct.struct;
import static io.jshmem.spml.common.NativeStruct.word;

import io.jshmem.spml.common.NativeStruct;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.StructLayout;
import java.util.stream.Stream;

/**
 * The constants and structs of libfabric's headers, under their C names. A struct ends with the last field that we use,
 * as later versions only add to the end.
 */
final class FiAbi {
    static final int FI_EAGAIN = 11;
    static final int FI_ENODATA = 61;
    static final int FI_EAVAIL = 259;

    static final long FI_MSG = 1L << 1;
    static final long FI_RMA = 1L << 2;
    static final long FI_READ = 1L << 8;
    static final long FI_WRITE = 1L << 9;
    static final long FI_RECV = 1L << 10;
    static final long FI_SEND = 1L << 11;
    static final long FI_REMOTE_READ = 1L << 12;
    static final long FI_REMOTE_WRITE = 1L << 13;
    static final long FI_COMPLETION = 1L << 24;
    static final long FI_DELIVERY_COMPLETE = 1L << 28;
    static final long FI_LOCAL_COMM = 1L << 51;
    static final long FI_REMOTE_COMM = 1L << 52;
    static final long FI_CONTEXT2 = 1L << 52;
    static final long FI_CONTEXT = 1L << 59;
    static final long FI_ADDR_UNSPEC = -1;

    static final int FI_MR_LOCAL = 1 << 2;
    static final int FI_MR_VIRT_ADDR = 1 << 4;
    static final int FI_MR_ALLOCATED = 1 << 5;
    static final int FI_MR_PROV_KEY = 1 << 6;
    static final int FI_MR_ENDPOINT = 1 << 9;

    static final int FI_SOCKADDR_IN6 = 3;
    static final int FI_EP_RDM = 3;
    static final int FI_AV_TABLE = 2;
    static final int FI_PROGRESS_MANUAL = 2;
    static final int FI_THREAD_DOMAIN = 3;
    static final int FI_RM_ENABLED = 2;
    static final int FI_CQ_FORMAT_MSG = 2;
    static final int FI_WAIT_NONE = 0;
    static final int FI_WAIT_FD = 3;
    static final int FI_GETWAIT = 5;
    static final int FI_ENABLE = 6;
    static final int FI_OPT_ENDPOINT = 0;

    /** The size of {@code struct fi_context2}: the scratch that an operation lends to the provider. */
    static final int CONTEXT_BYTES = 64;

    static final StructLayout INFO = struct(
            "fi_info",
            word("next"),
            word("caps"),
            word("mode"),
            half("addr_format"),
            word("src_addrlen"),
            word("dest_addrlen"),
            word("src_addr"),
            word("dest_addr"),
            word("handle"),
            word("tx_attr"),
            word("rx_attr"),
            word("ep_attr"),
            word("domain_attr"),
            word("fabric_attr"));
    static final StructLayout TX_ATTR = words("fi_tx_attr", "caps mode op_flags msg_order comp_order inject_size size");
    static final StructLayout EP_ATTR =
            struct("fi_ep_attr", half("type"), half("protocol"), half("protocol_version"), word("max_msg_size"));
    static final StructLayout DOMAIN_ATTR = struct(
            "fi_domain_attr",
            word("domain"),
            word("name"),
            half("threading"),
            half("control_progress"),
            half("data_progress"),
            half("resource_mgmt"),
            half("av_type"),
            half("mr_mode"));
    static final StructLayout FABRIC_ATTR = words("fi_fabric_attr", "fabric name prov_name");
    static final StructLayout AV_ATTR = struct("fi_av_attr", half("type"), half("rx_ctx_bits"), word("count"));
    static final StructLayout CQ_ATTR =
            struct("fi_cq_attr", word("size"), word("flags"), half("format"), half("wait_obj"));
    static final StructLayout CQ_ENTRY = words("fi_cq_msg_entry", "op_context flags len");
    static final StructLayout CQ_ERROR = struct(
            "fi_cq_err_entry",
            word("op_context"),
            word("flags"),
            word("len"),
            word("buf"),
            word("data"),
            word("tag"),
            word("olen"),
            half("err"));
    static final StructLayout IOVEC = words("iovec", "iov_base iov_len");
    static final StructLayout RMA_IOV = words("fi_rma_iov", "addr len key");
    static final StructLayout MSG_RMA =
            words("fi_msg_rma", "msg_iov desc iov_count addr rma_iov rma_iov_count context data");

    static final StructLayout FID_FABRIC = object("fid_fabric", "ops");
    static final StructLayout FID_DOMAIN = object("fid_domain", "ops mr");
    static final StructLayout FID_AV = object("fid_av", "ops");
    static final StructLayout FID_CQ = object("fid_cq", "ops");
    static final StructLayout FID_EP = object("fid_ep", "ops cm msg rma");
    static final StructLayout FID_MR = object("fid_mr", "mem_desc key");

    static final StructLayout OPS = words("fi_ops", "size close bind control");
    static final StructLayout OPS_FABRIC = words("fi_ops_fabric", "size domain passive_ep eq_open wait_open trywait");
    static final StructLayout OPS_DOMAIN = words("fi_ops_domain", "size av_open cq_open endpoint");
    static final StructLayout OPS_MR = words("fi_ops_mr", "size reg");
    static final StructLayout OPS_AV = words("fi_ops_av", "size insert");
    static final StructLayout OPS_CQ = words("fi_ops_cq", "size read readfrom readerr");
    static final StructLayout OPS_EP = words("fi_ops_ep", "size cancel getopt");
    static final StructLayout OPS_CM = words("fi_ops_cm", "size setname getname");
    static final StructLayout OPS_MSG = words("fi_ops_msg", "size recv recvv recvmsg send sendv sendmsg inject");
    static final StructLayout OPS_RMA = words("fi_ops_rma", "size read readv readmsg write writev writemsg");

    private FiAbi() {}

    private static StructLayout words(String name, String fields) {
        return struct(
                name, Stream.of(fields.split(" ", -1)).map(NativeStruct::word).toArray(MemoryLayout[]::new));
    }

    /** Every object starts with a {@code struct fid}. */
    private static StructLayout object(String name, String fields) {
        return words(name, "fid.fclass fid.context fid.ops " + fields);
    }
}
