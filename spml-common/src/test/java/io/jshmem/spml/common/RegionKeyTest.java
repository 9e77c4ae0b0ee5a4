package io.jshmem.spml.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.spi.ComponentException;
import java.util.List;
import org.junit.jupiter.api.Test;

class RegionKeyTest {
    @Test
    void theLongestRemoteKeyTravelsAndALongerOneIsRefused() {
        byte[] longest = new byte[65_534];
        longest[longest.length - 1] = 9;
        var key = new RegionKey(
                3,
                false,
                List.of(new RegionKey.Part(1L << 46, 3L << 30, longest), new RegionKey.Part(8, 1, new byte[0])));

        assertThat(RegionKey.unpack(0, key.pack())).usingRecursiveComparison().isEqualTo(key);
        assertThatThrownBy(() -> new RegionKey.Part(8, 1, new byte[65_535]))
                .isInstanceOf(ComponentException.class)
                .hasMessageContainingAll("65535 bytes", "UCX_NET_DEVICES");
    }
}
