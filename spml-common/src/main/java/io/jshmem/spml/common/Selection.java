package io.jshmem.spml.common;

import io.jshmem.spi.Settings;
import java.util.Locale;
import java.util.stream.Stream;

/** What the user has said about a transport that by itself steps in only on its card. */
public final class Selection {
    private Selection() {}

    /** Whether {@code spml} names it, or one of these settings of its own has been set. */
    public static boolean asksFor(Settings settings, String transport, String... ownSettings) {
        String selection = settings.getString("spml.select").toLowerCase(Locale.ROOT);
        return (!selection.startsWith("^")
                        && Stream.of(selection.split(",", -1))
                                .map(String::strip)
                                .anyMatch(transport::equals))
                || Stream.of(ownSettings).anyMatch(key -> !settings.isDefault("spml." + transport + "." + key));
    }
}
