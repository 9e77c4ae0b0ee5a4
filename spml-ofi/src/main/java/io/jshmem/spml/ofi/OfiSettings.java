package io.jshmem.spml.ofi;

import io.jshmem.spi.Settings;
import io.jshmem.spml.common.Selection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * The settings under {@code spml.ofi}.
 *
 * @param provider the one that was named, else the card's, else empty
 * @param needsCache whether the provider may be cxi, which ignores our registrations and without a cache pins memory at
 *     each transfer, or opx, which does not open without one
 * @param wanted whether there is a card for it, or somebody asked for it
 */
record OfiSettings(
        String library,
        String provider,
        String domain,
        boolean shortMessages,
        Duration connectTimeout,
        boolean needsCache,
        boolean wanted) {

    static OfiSettings from(Settings settings) {
        return from(settings, Path.of("/sys"));
    }

    static OfiSettings from(Settings settings, Path sysfs) {
        String named = settings.getString("spml.ofi.provider").strip();
        String provider = named.isEmpty() ? providerOfCard(sysfs) : named;
        String likely = provider.isEmpty() ? System.getenv().getOrDefault("FI_PROVIDER", "") : provider;
        boolean needsCache = likely.contains("cxi")
                || likely.contains("opx")
                || (likely.isEmpty() && hasEntry(sysfs.resolve("class/infiniband"), "hfi1"));
        return new OfiSettings(
                settings.getString("spml.ofi.library"),
                provider,
                settings.getString("spml.ofi.domain").strip(),
                settings.getBoolean("spml.ofi.short-messages"),
                settings.getDuration("spml.ofi.connect-timeout"),
                needsCache,
                !provider.isEmpty() || Selection.asksFor(settings, "ofi", "priority"));
    }

    /** A loaded driver is not enough: it lists each card that it drives, by its PCI address. */
    private static String providerOfCard(Path sysfs) {
        if (hasEntry(sysfs.resolve("class/cxi"), "cxi")) {
            return "cxi";
        }
        return hasEntry(sysfs.resolve("bus/pci/drivers/efa"), ":") ? "efa" : "";
    }

    private static boolean hasEntry(Path folder, String part) {
        String[] names = folder.toFile().list();
        return names != null && Stream.of(names).anyMatch(name -> name.contains(part));
    }
}
