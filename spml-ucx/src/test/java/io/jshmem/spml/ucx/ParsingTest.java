package io.jshmem.spml.ucx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.spi.ComponentException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What needs no library. */
class ParsingTest {
    @Test
    void theLongestRemoteKeyTravelsAndALongerOneIsRefused() {
        byte[] longest = new byte[65_534];
        longest[longest.length - 1] = 9;
        var key = new PackedKey(
                false, List.of(new PackedKey.Part(1L << 46, 3L << 30, longest), new PackedKey.Part(8, 1, new byte[0])));

        assertThat(PackedKey.unpack(0, key.pack())).usingRecursiveComparison().isEqualTo(key);
        assertThatThrownBy(() -> new PackedKey.Part(8, 1, new byte[65_535]))
                .isInstanceOf(ComponentException.class)
                .hasMessageContainingAll("65535 bytes", "UCX_NET_DEVICES");
    }

    @ParameterizedTest
    @CsvSource({", true", "all, true", "'tcp,self', true", "^rc, true", "'rc,sm', false", "'^ud,tcp', false"})
    void tcpIsTunedOnlyIfUcxMayOpenIt(String transports, boolean tuned) {
        assertThat(UcxEnvironment.allowsTcp(transports)).isEqualTo(tuned);
    }

    @Test
    void onlyOneTcpLaneIsASingleStream() {
        String tcp = "#     lane[0]:  1:tcp/lo.0 md[1]    -> md[1]/tcp/sysdev[255] am am_bw#0 keepalive wireup\n";

        assertThat(Endpoint.isOneTcpLane("# UCP endpoint\n" + tcp)).isTrue();
        assertThat(Endpoint.isOneTcpLane(tcp + tcp.replace("lane[0]", "lane[1]")))
                .isFalse();
        assertThat(Endpoint.isOneTcpLane(tcp.replace("1:tcp/lo", "1:rc_mlx5/mlx5_0:1")))
                .isFalse();
        assertThat(Endpoint.isOneTcpLane("")).isFalse();
    }
}
