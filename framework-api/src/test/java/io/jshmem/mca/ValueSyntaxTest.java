package io.jshmem.mca;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueSyntaxTest {
    @ParameterizedTest
    @CsvSource({
        "4096, 4096",
        "512k, 524288",
        "64 MiB, 67108864",
        "64MB, 67108864",
        "1.5G, 1610612736",
        "3.1M, 3250586",
        "1T, 1099511627776",
        "1e6, 1000000",
        "9223372036854775807, 9223372036854775807",
        "9223372036854775808,",
        "20kk,",
        "1.2.3M,",
        "1e999999999,",
        "0x100,",
        "'1,024',",
        ".,"
    })
    void sizes(String text, Long bytes) {
        assertThat(ValueSyntax.toBytes(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({
        "0, PT0S",
        "1.5, PT1.5S",
        "250us, PT0.00025S",
        "500ms, PT0.5S",
        "5m, PT5M",
        "2 hours, PT2H",
        "-1s,",
        "5x,",
        "200000d,"
    })
    void durations(String text, Duration duration) {
        assertThat(ValueSyntax.toDuration(text)).isEqualTo(duration);
    }

    @Test
    void noTextMakesAParserThrowOrGoNegative() {
        Random random = new Random(1);
        String alphabet = "0123456789..eE+- kmgtbis";
        for (int i = 0; i < 5_000; i++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(7), 0, alphabet.length()).forEach(at -> text.append(alphabet.charAt(at)));
            Long bytes = ValueSyntax.toSymmetricSize(text.toString());
            Duration duration = ValueSyntax.toDuration(text.toString());
            assertThat((bytes == null || bytes >= 0) && (duration == null || !duration.isNegative()))
                    .as("%s", text)
                    .isTrue();
        }
    }
}
