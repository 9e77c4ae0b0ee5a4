package io.jshmem.sshmem.mmap;

import io.jshmem.spi.sshmem.SshmemComponent;
import io.jshmem.tck.SshmemSuite;
import java.util.List;
import java.util.Map;

class MmapKitTest extends SshmemSuite {
    @Override
    protected SshmemComponent component() {
        return new MmapComponent();
    }

    @Override
    protected List<Map<String, String>> settings() {
        return List.of(Map.of(), Map.of(MmapSettings.BACKING, "file"));
    }
}
