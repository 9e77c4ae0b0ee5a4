package io.jshmem.spml.ucx;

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

@Tag("slow")
class UcpAbiTest {
    @Test
    void everyConstantAndFieldMatchesTheHeader(@TempDir Path scratch) throws Exception {
        Needs.file("/usr/include/ucp/api/ucp.h", "libucx-dev");
        Map<String, Number> expected = new HashMap<>();
        for (Field field : UcpAbi.class.getDeclaredFields()) {
            if (field.get(null) instanceof StructLayout struct) {
                addFields(struct, expected);
            } else if (field.getName().startsWith("UC")) {
                expected.put(field.getName(), field.getInt(null));
            }
        }
        expected.put("sizeof(ucs_status_t)", Byte.BYTES);
        expected.put("ucp_dt_make_contig(4)", 4 << UcpAbi.UCP_DATATYPE_SHIFT);

        assertThat(expected).containsKeys("UCP_FEATURE_RMA", "offsetof(ucp_request_param_t, memh)");
        CProbe.assertMatches(scratch, List.of("ucp/api/ucp.h"), expected);
    }

    private static void addFields(StructLayout struct, Map<String, Number> expected) {
        String type = struct.name().orElseThrow();
        expected.put("sizeof(" + type + ") <= " + NativeStruct.ROOM_BYTES, 1);
        expected.putAll(CProbe.fieldsOf(type, struct));
    }
}
