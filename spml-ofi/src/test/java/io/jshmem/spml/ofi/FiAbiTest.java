package io.jshmem.spml.ofi;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.spml.common.NativeStruct;
import io.jshmem.testing.CProbe;
import io.jshmem.testing.Needs;
import java.lang.foreign.StructLayout;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Dofi.include=FOLDER} names the headers of another version. */
@Tag("slow")
class FiAbiTest {
    @Test
    void everyConstantAndFieldMatchesTheHeader(@TempDir Path scratch) throws Exception {
        String include = System.getProperty("ofi.include", "/usr/include");
        Needs.file(include + "/rdma/fabric.h", "libfabric-dev");
        Map<String, Number> expected = new HashMap<>();
        for (Field field : FiAbi.class.getDeclaredFields()) {
            if (field.get(null) instanceof StructLayout struct) {
                expected.putAll(CProbe.fieldsOf("struct " + struct.name().orElseThrow(), struct));
            } else if (field.getName().startsWith("FI_")) {
                expected.put(field.getName(), field.getLong(null));
            }
        }
        for (StructLayout ours : List.of(FiAbi.AV_ATTR, FiAbi.CQ_ATTR, FiAbi.CQ_ERROR, FiAbi.MSG_RMA)) {
            expected.put("sizeof(struct " + ours.name().orElseThrow() + ") <= " + NativeStruct.ROOM_BYTES, 1);
        }
        for (StructLayout whole : List.of(FiAbi.CQ_ENTRY, FiAbi.IOVEC, FiAbi.RMA_IOV)) {
            expected.put("sizeof(struct " + whole.name().orElseThrow() + ")", whole.byteSize());
        }
        expected.put("sizeof(struct fi_context2)", FiAbi.CONTEXT_BYTES);

        expected.put("SYS_userfaultfd", OfiEnvironment.SYS_USERFAULTFD);
        expected.put("UFFD_USER_MODE_ONLY", OfiEnvironment.UFFD_USER_MODE_ONLY);
        assertThat(expected).containsKeys("FI_RMA", "offsetof(struct fi_ops_rma, writemsg)");
        List<String> headers = List.of(
                "rdma/fabric.h",
                "rdma/fi_cm.h",
                "rdma/fi_rma.h",
                "rdma/fi_errno.h",
                "sys/syscall.h",
                "linux/userfaultfd.h");
        CProbe.assertMatches(scratch, headers, expected, "-I" + include);
    }
}
