package io.jshmem.smsc.knem;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.mca.Mca;
import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.Settings;
import io.jshmem.spi.smsc.SingleCopy.Feature;
import io.jshmem.spi.smsc.SingleCopy.PeerMemory;
import io.jshmem.testing.KnemStandIn;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cases that look into the driver always use the stand-in; the others use /dev/knem where there is one. */
class KnemTest {
    private static final MemorySegment UNMAPPED = MemorySegment.ofAddress(64).reinterpret(8);

    private final MemorySegment memory = Arena.ofAuto().allocate(8192, 8);
    private final MemorySegment word = Arena.ofAuto().allocate(JAVA_LONG);
    private KnemStandIn driver;

    @TempDir
    Path directory;

    @BeforeEach
    void startDriver() throws IOException {
        KnemStandIn.serveThisJvm();
        driver = new KnemStandIn(directory, KnemStandIn.ABI, false);
    }

    @AfterEach
    void nothingStaysPinned() {
        if (driver != null) {
            assertThat(driver.liveProtections()).isEmpty();
        }
    }

    private static Settings settings(Path device, String dmaMin) {
        return Mca.load(Map.of(KnemComponent.DEVICE, device.toString(), "smsc.knem.dma-min", dmaMin))
                .settings();
    }

    private static Probe probe(Path device) {
        return new KnemComponent().probe(settings(device, "0"));
    }

    private Region window(boolean writable) {
        return Region.ofWindow(0, List.of(memory), writable);
    }

    @Test
    void theProbeSaysWhatIsWrong() throws IOException {
        assertThat(probe(driver.realDeviceOrFile()).usable()).isTrue();
        Map.of(
                        directory.resolve("missing"),
                        "modprobe knem",
                        directory,
                        "cannot open",
                        Files.createFile(directory.resolve("plain")),
                        "is no KNEM device",
                        new KnemStandIn(directory, 0xc, false).file(),
                        "ABI version 0xc, and jshmem needs 0xd")
                .forEach((device, reason) -> {
                    assertThat(probe(device).usable()).isFalse();
                    assertThat(probe(device).detail()).contains(reason);
                });
    }

    @Test
    void theCachePinsOnceForEachRightAndUnpinsWithTheLastUser() {
        try (Knem knem = new Knem(settings(driver.file(), "0"))) {
            assertThat(knem.features()).containsExactly(Feature.NEEDS_REGISTRATION);
            Registration first = knem.register(window(true));
            Registration second = knem.register(window(true));
            knem.register(window(false));
            assertThat(driver.liveProtections()).containsExactlyInAnyOrder(3, 1);
            first.close();
            first.close();
            assertThat(driver.liveProtections()).hasSize(2);
            second.close();
            assertThat(driver.liveProtections()).containsExactly(1);
            assertThat(knem.register(window(true)).packKey()).isNotEqualTo(first.packKey());
        }
    }

    @ParameterizedTest
    @CsvSource({"true, 4K, 2", "true, 0, 0", "false, 4K, 0"})
    void dmaStartsAtItsThresholdIfTheDriverOffersIt(boolean offered, String dmaMin, int expected) throws IOException {
        driver = new KnemStandIn(directory, KnemStandIn.ABI, offered);
        try (Knem knem = new Knem(settings(driver.file(), dmaMin))) {
            PeerMemory peer =
                    knem.endpoint(1).unpackKey(knem.register(window(true)).packKey());
            peer.copyFrom(0, Arena.ofAuto().allocate(4095));
            peer.copyFrom(0, Arena.ofAuto().allocate(4096));
            peer.copyTo(0, Arena.ofAuto().allocate(8192));
            assertThat(driver.dmaCopies()).isEqualTo(expected);
            assertThat(knem.counters()).containsEntry("bytes", driver.copiedBytes());
        }
    }

    @Test
    void theDriverCutsACopyShortSoTheBoundsAreOurs() {
        memory.fill((byte) -1);
        Path path = driver.realDeviceOrFile();
        try (Knem knem = new Knem(settings(path, "0"));
                KnemDevice device = new KnemDevice(path.toString())) {
            byte[] key = knem.register(window(true)).packKey();
            assertThatThrownBy(() -> knem.endpoint(1).unpackKey(key).copyFrom(8188, word))
                    .isInstanceOf(AccessRefusedException.class);
            assertThat(word.get(JAVA_LONG, 0)).isZero();
            device.copy(1, KnemKey.unpack(1, key).cookie(), 8188, word, false, false);
            assertThat(word.get(JAVA_LONG, 0)).isEqualTo(0xffff_ffffL);
        }
    }

    @Test
    void bothTheResultAndTheStatusAreChecked() {
        try (KnemDevice device = new KnemDevice(driver.realDeviceOrFile().toString())) {
            long cookie = device.createRegion(List.of(memory), false);
            assertThatThrownBy(() -> device.copy(1, cookie, 0, UNMAPPED, false, false))
                    .hasMessageContaining("status 2");
            assertThatThrownBy(() -> device.copy(1, cookie, 0, word, true, false))
                    .isInstanceOf(AccessRefusedException.class)
                    .hasMessageContaining("read-only");
            device.destroyRegion(cookie);
            assertThatThrownBy(() -> device.copy(1, cookie, 0, word, false, false))
                    .isInstanceOf(AccessRefusedException.class)
                    .hasMessageContaining("freed");
            assertThatThrownBy(() -> device.createRegion(List.of(UNMAPPED), false))
                    .hasMessageContaining("errno 14");
        }
    }

    @Test
    void thereIsNoCopyWithoutAKey() {
        try (Knem knem = new Knem(settings(driver.realDeviceOrFile(), "0"))) {
            assertThatThrownBy(() -> knem.endpoint(1).unpackKey(new byte[0]))
                    .isInstanceOf(ComponentException.class)
                    .hasMessageContaining("without a key");
            PeerMemory peer =
                    knem.endpoint(1).unpackKey(knem.register(window(true)).packKey());
            peer.close();
            assertThatThrownBy(() -> peer.copyTo(0, word)).isInstanceOf(AccessRefusedException.class);
        }
    }
}
