package io.jshmem.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeveralRanksTest {
    @ParameterizedTest
    @CsvSource({
        "HOME=/root SLURM_NTASKS=8 SLURM_PROCID=0, ''",
        "PALS_RANKID=0 PALS_LOCAL_SIZE=4, PALS_LOCAL_SIZE",
        "PALS_RANKID=0 PALS_LOCAL_SIZE=1, PALS_RANKID",
        "ALPS_APP_PE=0, ALPS_APP_PE",
        "JSM_NAMESPACE_SIZE=6, JSM_NAMESPACE_SIZE",
        "FLUX_JOB_SIZE=2, FLUX_JOB_SIZE",
        "PMI_RANK=0 PMI_SIZE=1, ''",
        "SLURM_STEP_NUM_TASKS=1 PMIX_RANK=0, ''",
        "SLURM_STEP_NUM_TASKS=1 PMIX_RANK=3, PMIX_RANK"
    })
    void aProcessRunsAloneOnlyIfNothingSaysThatItHasSiblings(String variables, String sign) {
        Map<String, String> environment = Stream.of(variables.split(" ", -1))
                .map(each -> each.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        assertThat(LauncherEnvironment.signOfSeveralRanks(environment).orElse(""))
                .isEqualTo(sign);
    }
}
