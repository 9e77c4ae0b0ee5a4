package io.jshmem.spml.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is decided from the kernel's description of the cards, here a folder in the same form. */
class CardsTest {
    private static final Ucp.Version OLD = new Ucp.Version(1, 13, 1);
    private static final Ucp.Version NEW = new Ucp.Version(1, 18, 0);

    @TempDir
    Path sysfs;

    private String port(String card, String state, String layer, int gigabits, String manager) throws IOException {
        Path port = sysfs.resolve(card + "/ports/1");
        Files.createDirectories(port.resolve("gids"));
        Files.writeString(port.resolve("state"), state + "\n");
        Files.writeString(port.resolve("link_layer"), layer + "\n");
        Files.writeString(port.resolve("rate"), gigabits + " Gb/sec (4X HDR)\n");
        Files.writeString(port.resolve("sm_lid"), manager + "\n");
        Files.writeString(port.resolve("gids/0"), "fe80:0000:0000:0000:0c42:a103:0000:000" + card.charAt(5) + "\n");
        return card + ":1";
    }

    private List<String> choices(List<String> cards) {
        return IntStream.range(0, 3)
                .mapToObj(
                        pe -> UcxContext.changesForCards(cards, NEW, sysfs, pe).get("NET_DEVICES"))
                .toList();
    }

    @Test
    void onlyAnActivePortCounts() throws IOException {
        assertThat(RdmaPort.active(sysfs.resolve("missing"))).isEmpty();
        port("mlx5_0", "1: DOWN", "Ethernet", 25, "0x0");
        assertThat(RdmaPort.active(sysfs)).isEmpty();
        port("mlx5_1", "4: ACTIVE", "InfiniBand", 200, "0x1");
        assertThat(RdmaPort.active(sysfs)).hasToString("[mlx5_1:1 InfiniBand 200 Gb/sec (4X HDR)]");
    }

    @Test
    void theNodesPesTakeTurnsOnTheFastestCardsOfOneSubnet() throws IOException {
        List<String> cards = List.of(
                port("mlx5_0", "4: ACTIVE", "Ethernet", 25, "0x0"),
                port("mlx5_3", "4: ACTIVE", "InfiniBand", 200, "0x1"),
                port("mlx5_1", "4: ACTIVE", "InfiniBand", 200, "0x1"),
                port("mlx5_2", "4: ACTIVE", "InfiniBand", 200, "0x7"),
                port("mlx5_4", "4: ACTIVE", "InfiniBand", 100, "0x1"));
        assertThat(choices(cards)).containsExactly("mlx5_1:1", "mlx5_3:1", "mlx5_1:1");
    }

    @Test
    void onEthernetAllTakeTheSameCard() throws IOException {
        List<String> cards = List.of(
                port("mlx5_1", "4: ACTIVE", "Ethernet", 100, "0x0"),
                port("mlx5_0", "4: ACTIVE", "Ethernet", 100, "0x0"));
        assertThat(choices(cards)).containsOnly("mlx5_0:1");
    }

    @Test
    void eachVersionGetsOnlyTheChangeThatItNeeds() {
        assertThat(UcxContext.changesForCards(List.of("a:1", "b:1"), OLD, sysfs, 0))
                .isEqualTo(Map.of("ZCOPY_THRESH", "inf"));
        assertThat(UcxContext.changesForCards(List.of(), OLD, sysfs, 0)).isEmpty();
        assertThat(UcxContext.changesForCards(List.of("a:1"), NEW, sysfs, 0)).isEmpty();
    }
}
