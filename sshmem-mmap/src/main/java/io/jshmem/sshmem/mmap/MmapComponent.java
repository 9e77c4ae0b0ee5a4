package io.jshmem.sshmem.mmap;

import io.jshmem.os.NativeAccess;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.sshmem.MemoryProvider;
import io.jshmem.spi.sshmem.SshmemComponent;

/** The memory provider {@code mmap}. */
public final class MmapComponent implements SshmemComponent {
    @Override
    public String name() {
        return "mmap";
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
        MmapSettings chosen = MmapSettings.of(settings);
        return Probe.usable(
                switch (chosen.backing()) {
                    case MEMFD -> "a memfd";
                    case FILE -> "a file in " + chosen.directory();
                    case AUTO -> "a memfd, else a file in " + chosen.directory();
                });
    }

    @Override
    public Class<? extends MemoryProvider> moduleClass() {
        return MmapProvider.class;
    }
}
