package io.jshmem.spml.sm;

import io.jshmem.spi.spml.SpmlComponent;
import io.jshmem.tck.SpmlSuite;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class SmKitTest extends SpmlSuite {
    @Override
    protected SpmlComponent component() {
        return new SmComponent();
    }

    /** With CMA where the machine allows it, and with the request slots alone. */
    @Override
    protected List<Map<String, String>> settings() {
        return List.of(Map.of(), Map.of("smsc", "none"));
    }

    @Override
    protected List<Integer> peCounts() {
        return List.of(1, 3);
    }
}
