package io.jshmem.mtl.psm;

import io.jshmem.spi.Settings;
import java.time.Duration;

/** The settings under {@code spml.psm}, checked. */
record PsmSettings(String library, long longMin, boolean computedKeys, Duration connectTimeout, long idleSleepNanos) {
    static final String LIBRARY = "spml.psm.library";

    private static final String LONG_MIN = "spml.psm.long-min";
    private static final String IDLE_SLEEP = "spml.psm.idle-sleep";

    static PsmSettings from(Settings settings) {
        long longMin = settings.getBytes(LONG_MIN);
        if (longMin < 1) {
            throw settings.invalid(LONG_MIN, "it must be at least 1 byte");
        }
        Duration idleSleep = settings.getDuration(IDLE_SLEEP);
        if (!idleSleep.isPositive() || idleSleep.compareTo(Duration.ofSeconds(1)) > 0) {
            throw settings.invalid(IDLE_SLEEP, "it must be above 0 and at most 1s");
        }
        return new PsmSettings(
                settings.getString(LIBRARY),
                longMin,
                settings.getBoolean("spml.psm.computed-keys"),
                settings.getDuration("spml.psm.connect-timeout"),
                idleSleep.toNanos());
    }
}
