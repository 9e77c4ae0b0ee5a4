package io.jshmem.sshmem.arena;

import io.jshmem.os.NativeAccess;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.sshmem.MemoryProvider;
import io.jshmem.spi.sshmem.SshmemComponent;

/** The memory provider {@code arena}. */
public final class ArenaComponent implements SshmemComponent {
    @Override
    public String name() {
        return "arena";
    }

    @Override
    public int interfaceVersion() {
        return INTERFACE_VERSION;
    }

    /** It backs whole segments at once, so it must not take over where {@code mmap} has run out of memory. */
    @Override
    public Probe probe(Settings settings) {
        return !NativeAccess.isAvailable()
                        || settings.getString("sshmem.select").equals(name())
                ? Probe.usable("memory of this JVM, in plain Java")
                : Probe.unusable("it serves where native calls cannot be made, or with sshmem = arena on all PEs");
    }

    @Override
    public Class<? extends MemoryProvider> moduleClass() {
        return ArenaProvider.class;
    }
}
