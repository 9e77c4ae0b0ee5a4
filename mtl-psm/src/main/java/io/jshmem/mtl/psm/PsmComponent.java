package io.jshmem.mtl.psm;

import io.jshmem.os.NativeAccess;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.spml.SpmlComponent;
import io.jshmem.spi.spml.Transport;
import java.nio.file.Files;
import java.nio.file.Path;

/** The transport {@code psm}. */
public final class PsmComponent implements SpmlComponent {
    /** Without it {@code psm2_init} waits for the driver, and then complains on standard error. */
    private static final String DEVICE = "/dev/hfi1_0";

    @Override
    public String name() {
        return "psm";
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
        if (!Files.exists(Path.of(DEVICE))) {
            return Probe.unusable("there is no " + DEVICE + ": it needs an Omni-Path card and the driver hfi1");
        }
        String library = settings.getString(PsmSettings.LIBRARY);
        try {
            return Probe.usable("PSM2 with API " + Psm2.start(library).version());
        } catch (ComponentException e) {
            return Probe.unusable(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public Class<? extends Transport> moduleClass() {
        return PsmTransport.class;
    }
}
