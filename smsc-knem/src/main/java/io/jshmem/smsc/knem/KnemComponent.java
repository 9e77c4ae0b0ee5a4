package io.jshmem.smsc.knem;

import io.jshmem.os.NativeAccess;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.smsc.SingleCopy;
import io.jshmem.spi.smsc.SmscComponent;
import java.io.File;

/** The single-copy component {@code knem}. */
public final class KnemComponent implements SmscComponent {
    static final String DEVICE = "smsc.knem.device";

    @Override
    public String name() {
        return "knem";
    }

    @Override
    public int interfaceVersion() {
        return INTERFACE_VERSION;
    }

    @Override
    public Probe probe(Settings settings) {
        if (!NativeAccess.isAvailable()) {
            return Probe.unusable(NativeAccess.whyNot());
        }
        String path = settings.getString(DEVICE);
        // Most machines end here, with nothing loaded or linked.
        if (!new File(path).exists()) {
            return Probe.unusable(path.concat(" does not exist. Install KNEM and load it with modprobe knem."));
        }
        try (KnemDevice device = new KnemDevice(path)) {
            return Probe.usable(path + (device.offersDma() ? ", with DMA" : ", without DMA"));
        } catch (ComponentException e) {
            return Probe.unusable(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public Class<? extends SingleCopy> moduleClass() {
        return Knem.class;
    }
}
