package io.jshmem.mtl.psm;

import static java.util.Map.entry;

import io.jshmem.testing.CProbe;
import io.jshmem.testing.Needs;
import java.io.IOException;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.StructLayout;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class AbiTest {
    @Test
    void layoutsAndConstantsAreThoseOfTheHeaders(@TempDir Path scratch) throws IOException {
        Needs.file("/usr/include/psm2.h", "libpsm2-dev");
        Map<String, Number> expected = new HashMap<>(Map.ofEntries(
                entry("PSM2_VERNO_MAJOR", Abi.VERSION_MAJOR),
                entry("PSM2_VERNO_MINOR >= " + Abi.VERSION_MINOR, 1),
                entry("PSM2_OK", Abi.OK),
                entry("PSM2_OK_NO_PROGRESS", Abi.OK_NO_PROGRESS),
                entry("PSM2_TIMEOUT", Abi.TIMEOUT),
                entry("PSM2_MQ_NO_COMPLETIONS", Abi.MQ_NO_COMPLETIONS),
                entry("PSM2_ERRHANDLER_NO_HANDLER", Abi.ERRHANDLER_NO_HANDLER),
                entry("PSM2_EP_OPEN_AFFINITY_SKIP", Abi.AFFINITY_SKIP),
                entry("PSM2_EP_CLOSE_GRACEFUL", Abi.CLOSE_GRACEFUL),
                entry("PSM2_AM_FLAG_NONE", Abi.AM_FLAG_NONE),
                entry("PSM2_AM_FLAG_NOREPLY", Abi.AM_FLAG_NOREPLY),
                entry("PSM2_MQ_ORDERMASK_NONE", Abi.MQ_ORDERMASK_NONE),
                entry("sizeof(psm2_uuid_t)", Abi.UUID_BYTES),
                entry("sizeof(psm2_mq_tag_t)", Abi.TAG_BYTES),
                entry("sizeof(psm2_amarg_t)", Long.BYTES),
                entry("sizeof(psm2_epid_t)", Long.BYTES),
                entry("sizeof(psm2_error_t)", Integer.BYTES)));
        describe("struct psm2_ep_open_opts", Abi.OPEN_OPTIONS, expected);
        describe("struct psm2_am_parameters", Abi.AM_PARAMETERS, expected);
        describe("psm2_mq_status_t", Abi.MQ_STATUS, expected);
        CProbe.assertMatches(scratch, List.of("psm2.h", "psm2_am.h", "psm2_mq.h"), expected);
    }

    private static void describe(String type, StructLayout layout, Map<String, Number> expected) {
        expected.put("sizeof(" + type + ")", layout.byteSize());
        for (MemoryLayout member : layout.memberLayouts()) {
            member.name().ifPresent(field -> {
                expected.put("offsetof(" + type + ", " + field + ")", Abi.offset(layout, field));
                expected.put("sizeof(((" + type + " *) 0)->" + field + ")", member.byteSize());
            });
        }
    }
}
