package io.jshmem.bootstrap.pmi;

import static java.util.Map.entry;

import io.jshmem.testing.CProbe;
import io.jshmem.testing.Needs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class PmixAbiTest {
    private static final String HEADERS = "/usr/lib/%s-linux-gnu/pmix2/include"
            .formatted(System.getProperty("os.arch").replace("amd64", "x86_64"));

    @Test
    void layoutsAndConstantsAreThoseOfTheHeaders(@TempDir Path scratch) throws IOException {
        Needs.file(HEADERS + "/pmix.h", "libpmix-dev");
        Map<String, Number> ours = Map.ofEntries(
                entry("sizeof(pmix_proc_t)", PmixAbi.PROC.byteSize()),
                entry("offsetof(pmix_proc_t, rank)", PmixAbi.PROC_RANK),
                entry("sizeof(pmix_value_t)", PmixAbi.VALUE.byteSize()),
                entry("sizeof(pmix_data_type_t)", Short.BYTES),
                entry("offsetof(pmix_value_t, type)", PmixAbi.VALUE_TYPE),
                entry("offsetof(pmix_value_t, data.bo.bytes)", PmixAbi.VALUE_DATA),
                entry("offsetof(pmix_value_t, data.bo.size)", PmixAbi.VALUE_SIZE),
                entry("sizeof(pmix_info_t)", PmixAbi.INFO.byteSize()),
                entry("offsetof(pmix_info_t, key)", 0),
                entry("offsetof(pmix_info_t, value)", PmixAbi.INFO_VALUE),
                entry("sizeof(pmix_status_t)", Integer.BYTES),
                entry("PMIX_BOOL", PmixAbi.BOOL),
                entry("PMIX_STRING", PmixAbi.STRING),
                entry("PMIX_BYTE_OBJECT", PmixAbi.BYTE_OBJECT),
                entry("PMIX_SUCCESS", PmixAbi.SUCCESS),
                entry("PMIX_ERR_TIMEOUT", PmixAbi.ERR_TIMEOUT),
                entry("PMIX_ERR_NOT_FOUND", PmixAbi.ERR_NOT_FOUND),
                entry("PMIX_ERR_LOST_CONNECTION", PmixAbi.ERR_LOST_CONNECTION),
                entry("PMIX_OPERATION_SUCCEEDED", PmixAbi.OPERATION_SUCCEEDED),
                entry("PMIX_EVENT_ACTION_COMPLETE", PmixAbi.EVENT_ACTION_COMPLETE),
                entry("PMIX_EXTERNAL_ERR_BASE", PmixAbi.EXTERNAL_ERR_BASE),
                entry("(int) (PMIX_RANK_WILDCARD)", PmixAbi.RANK_WILDCARD),
                entry("PMIX_GLOBAL", PmixAbi.GLOBAL),
                entry("PMIX_RANGE_LOCAL", PmixAbi.RANGE_LOCAL),
                isText("PMIX_JOB_SIZE", PmixAbi.JOB_SIZE),
                isText("PMIX_LOCAL_SIZE", PmixAbi.LOCAL_SIZE),
                isText("PMIX_COLLECT_DATA", PmixAbi.COLLECT_DATA),
                isText("PMIX_EVENT_NON_DEFAULT", PmixAbi.EVENT_NON_DEFAULT),
                isText("PMIX_EVENT_TEXT_MESSAGE", PmixAbi.EVENT_TEXT_MESSAGE));
        CProbe.assertMatches(scratch, List.of("string.h", "pmix.h"), ours, "-I" + HEADERS);
    }

    private static Map.Entry<String, Integer> isText(String macro, String text) {
        return entry("strcmp(" + macro + ", \"" + text + "\")", 0);
    }
}
