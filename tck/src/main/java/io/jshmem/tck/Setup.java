package io.jshmem.tck;

import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/** One column of the matrix. */
record Setup(Map<String, String> settings, int pes, Duration deadline) {
    @Override
    public String toString() {
        return pes + (pes == 1 ? " PE" : " PEs") + (settings.isEmpty() ? "" : " " + new TreeMap<>(settings));
    }
}
