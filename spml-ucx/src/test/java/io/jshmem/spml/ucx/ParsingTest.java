package io.jshmem.spml.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What needs no library. */
class ParsingTest {
    @Test
    void cardsAndLanesWithoutEventsAreRecognised() {
        String tcp = "#      resource 1  :  md 1  dev 1  flags -- tcp/srd0\n";

        assertThat(UcxDevices.listedIn(tcp)).isEqualTo(new UcxDevices(List.of(), true));
        assertThat(UcxDevices.listedIn(
                        tcp + tcp.replace("tcp/srd0", "rc_verbs/rxe0:1") + tcp.replace("tcp/srd0", "ud_verbs/rxe0:1")))
                .isEqualTo(new UcxDevices(List.of("rxe0:1"), true));
        assertThat(UcxDevices.listedIn(tcp + tcp.replace("tcp/srd0", "srd/rdmap0s6:1")))
                .isEqualTo(new UcxDevices(List.of("rdmap0s6:1"), false));
    }

    @ParameterizedTest
    @CsvSource({", true", "all, true", "'tcp,self', true", "^rc, true", "'rc,sm', false", "'^ud,tcp', false"})
    void tcpIsTunedOnlyIfUcxMayOpenIt(String transports, boolean tuned) {
        assertThat(UcxEnvironment.allowsTcp(transports)).isEqualTo(tuned);
    }

    @Test
    void onlyOneTcpLaneIsASingleStream() {
        String tcp = "#     lane[0]:  1:tcp/lo.0 md[1]    -> md[1]/tcp/sysdev[255] am am_bw#0 keepalive wireup\n";

        assertThat(UcxWire.isOneTcpLane("# UCP endpoint\n" + tcp)).isTrue();
        assertThat(UcxWire.isOneTcpLane(tcp + tcp.replace("lane[0]", "lane[1]")))
                .isFalse();
        assertThat(UcxWire.isOneTcpLane(tcp.replace("1:tcp/lo", "1:rc_mlx5/mlx5_0:1")))
                .isFalse();
        assertThat(UcxWire.isOneTcpLane("")).isFalse();
    }
}
