package io.jshmem.smsc.knem;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.spi.smsc.SmscComponent;
import io.jshmem.tck.SmscSuite;
import io.jshmem.testing.KnemStandIn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class KnemKitTest extends SmscSuite {
    private KnemStandIn driver;

    @BeforeEach
    void startDriver(@TempDir Path directory) throws IOException {
        KnemStandIn.serveThisJvm();
        driver = new KnemStandIn(directory, KnemStandIn.ABI, true);
    }

    @AfterEach
    void nothingStaysPinned() {
        if (driver != null) {
            assertThat(driver.liveProtections()).isEmpty();
        }
    }

    @Override
    protected SmscComponent component() {
        return new KnemComponent();
    }

    @Override
    protected List<Map<String, String>> settings() {
        return List.of(Map.of(KnemComponent.DEVICE, driver.realDeviceOrFile().toString(), "smsc.knem.dma-min", "4K"));
    }
}
