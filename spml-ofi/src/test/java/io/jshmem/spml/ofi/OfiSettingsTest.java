package io.jshmem.spml.ofi;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.mca.Mca;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OfiSettingsTest {
    @TempDir
    Path sysfs;

    @ParameterizedTest
    @CsvSource({
        "bus/pci/drivers/efa/0000:00:06.0, efa",
        "class/cxi/cxi0, cxi",
        "bus/pci/drivers/efa/module, ''",
        "class/cxi, ''",
        "bus/pci/drivers/mlx5_core/0000:00:06.0, ''"
    })
    void withoutSettingsOnlyACardMakesItWanted(String entry, String provider) throws IOException {
        Files.createDirectories(sysfs.resolve(entry));

        OfiSettings settings = OfiSettings.from(Mca.load(Map.of()).settings(), sysfs);

        assertThat(settings.provider()).isEqualTo(provider);
        assertThat(settings.wanted()).isEqualTo(!provider.isEmpty());
    }

    @ParameterizedTest
    @CsvSource({
        "class/cxi/cxi0, '', true",
        "class/infiniband/hfi1_0, '', true",
        "class/infiniband/hfi1_0, opx, true",
        "class/infiniband/hfi1_0, tcp, false",
        "bus/pci/drivers/efa/0000:00:06.0, '', false"
    })
    void slingshotAndOmniPathNeedTheRegistrationCache(String entry, String provider, boolean needed)
            throws IOException {
        Files.createDirectories(sysfs.resolve(entry));
        assertThat(OfiSettings.from(
                                Mca.load(Map.of("spml.ofi.provider", provider)).settings(), sysfs)
                        .needsCache())
                .isEqualTo(needed);
    }

    @Test
    void theCacheGetsAMonitorThatCanStart() throws IOException {
        Path device = sysfs.resolve("kdreg2");
        assertThat(OfiEnvironment.monitor(true, () -> false, device)).isEqualTo("disabled");
        Files.createFile(device);
        assertThat(OfiEnvironment.monitor(true, () -> false, device)).isEqualTo("kdreg2");
        assertThat(OfiEnvironment.monitor(true, () -> true, device)).isEqualTo("userfaultfd");
        assertThat(OfiEnvironment.monitor(false, () -> true, device)).isEqualTo("disabled");
    }

    @ParameterizedTest
    @CsvSource({
        "spml, OFI, true",
        "spml.ofi.provider, tcp, true",
        "spml.ofi.priority, 90, true",
        "spml, ^ofi, false",
        "spml.ofi.domain, eth0, false"
    })
    void elsewhereItMustBeAskedFor(String key, String value, boolean wanted) {
        assertThat(OfiSettings.from(Mca.load(Map.of(key, value)).settings(), sysfs)
                        .wanted())
                .isEqualTo(wanted);
    }
}
