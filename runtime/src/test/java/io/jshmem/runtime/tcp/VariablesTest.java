package io.jshmem.runtime.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.spi.SetupException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariablesTest {
    private static final String SECRET = "0123456789abcdef";

    private static Variables with(String... namesAndValues) {
        Map<String, String> all = new HashMap<>(Map.of(
                "WORLD_SIZE",
                "3",
                "RANK",
                "1",
                "MASTER_ADDR",
                "job-0.job",
                "MASTER_PORT",
                "29500",
                "JSHMEM_SECRET",
                SECRET));
        for (int i = 0; i < namesAndValues.length; i += 2) {
            all.put(namesAndValues[i], namesAndValues[i + 1]);
        }
        return new Variables(all);
    }

    @Test
    void rankOutranksTheIndexOfAJob() {
        assertThat(with("JOB_COMPLETION_INDEX", "2").membership().pe).isEqualTo(1);
        assertThat(with("JOB_COMPLETION_INDEX", "2", "RANK", "").membership().pe)
                .isEqualTo(2);
    }

    @Test
    void torchrunKeepsItsOwnPort() {
        assertThat(with().membership().where()).isEqualTo("job-0.job:29500");
        assertThat(with("TORCHELASTIC_RUN_ID", "none").membership().where()).isEqualTo("job-0.job:29501");
        assertThat(with("MASTER_ADDR", "fd00::1").membership().where()).isEqualTo("[fd00::1]:29500");
    }

    @Test
    void aSecretFromAFileIsTheSameAsOneTyped() {
        assertThat(with("JSHMEM_SECRET", SECRET + "\r\n").membership().secret).isEqualTo(with().membership().secret);
    }

    @ParameterizedTest
    @CsvSource({"'', false", "1, false", "' 1 ', false", "2, true", "0, true", "many, true"})
    void onlyAJobOfOneRunsAlone(String size, boolean several) {
        assertThat(with("WORLD_SIZE", size).nameSeveralPes()).isEqualTo(several);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            RANK          | ''              | Set RANK to
            MASTER_ADDR   | ''              | Set MASTER_ADDR to
            MASTER_PORT   | ''              | Set MASTER_PORT to
            JSHMEM_SECRET | ''              | Set JSHMEM_SECRET to
            JSHMEM_SECRET | 0123456789abcde | needs 16 characters
            RANK          | 3               | RANK=3: expected a number from 0 to 2
            WORLD_SIZE    | many            | WORLD_SIZE=many: expected a number from 1 to 4096
            MASTER_PORT   | 65536           | from 1 to 65535
            MASTER_ADDR   | job-0:29500     | give the host alone
            """)
    void aMistakeSaysWhatToSetAndNeverTheSecret(String name, String value, String advice) {
        assertThatThrownBy(() -> with(name, value).membership())
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(advice)
                .hasMessageNotContaining("0123456789");
    }
}
