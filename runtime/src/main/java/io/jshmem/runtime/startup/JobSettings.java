package io.jshmem.runtime.startup;

import io.jshmem.memheap.SegmentTable;
import io.jshmem.memheap.Sizes;
import io.jshmem.runtime.message.MailLimits;
import io.jshmem.spi.Settings;
import java.io.File;
import java.util.Locale;
import java.util.OptionalLong;

/**
 * The runtime's own settings, read and checked before the job is joined.
 *
 * @param orderingSeed present when ordering is checked; {@link #AUTO} leaves the seed to the job
 * @param profileFile empty for no profile
 */
public record JobSettings(
        long firstSegmentBytes,
        long maxHeapBytes,
        SegmentTable.KeyExchange keyExchange,
        int maxTeams,
        long hangReportNanos,
        OptionalLong orderingSeed,
        String profileFile,
        MailLimits mail,
        boolean batching) {
    static final long AUTO = Long.MIN_VALUE;

    private static final long LARGEST_FIRST_SEGMENT = 1L << 46;
    private static final int MOST_TEAMS = 1 << 20;

    /** Refuses bad settings before any PE starts. */
    static void check(Settings settings) {
        from(settings);
    }

    /** Throws a {@code SetupException} that names the source of a bad value. */
    public static JobSettings from(Settings settings) {
        long first = settings.getBytes("memheap.size");
        if (first > LARGEST_FIRST_SEGMENT) {
            throw settings.invalid("memheap.size", "the limit is " + Sizes.format(LARGEST_FIRST_SEGMENT));
        }
        long max = word(settings, "memheap.max-size").equals("auto") ? AUTO : settings.getBytes("memheap.max-size");
        if (max != AUTO && first > max && !settings.isDefault("memheap.size")) {
            throw settings.invalid(
                    "memheap.size", "it is above memheap.max-size, " + Sizes.format(max) + "; raise that too");
        }
        SegmentTable.KeyExchange keyExchange = switch (word(settings, "memheap.key-exchange")) {
            case "auto" -> SegmentTable.KeyExchange.AUTO;
            case "eager" -> SegmentTable.KeyExchange.EAGER;
            case "lazy" -> SegmentTable.KeyExchange.LAZY;
            default -> throw settings.invalid("memheap.key-exchange", "use auto, eager or lazy");
        };
        return new JobSettings(
                Sizes.roundUp(max == AUTO ? first : Math.min(first, max), Sizes.PAGE),
                max,
                keyExchange,
                settings.getInt("runtime.max-teams", 2, MOST_TEAMS),
                settings.getDuration("runtime.hang-report").toNanos(),
                orderingSeed(settings),
                settings.getString("runtime.profile"),
                mailLimits(settings),
                settings.getBoolean("runtime.batching"));
    }

    /** Those that shape the first segment or add collective steps. */
    String sharedByAllPes() {
        return "memheap.size " + firstSegmentBytes + ", " + keyExchange.name().toLowerCase(Locale.ROOT) + " keys"
                + ", runtime.max-teams " + maxTeams + (profileFile.isEmpty() ? " and no profile" : " and a profile");
    }

    private static MailLimits mailLimits(Settings settings) {
        long backlog = word(settings, "runtime.mailbox.max-backlog").equals("auto")
                ? Runtime.getRuntime().maxMemory() / 4
                : settings.getBytes("runtime.mailbox.max-backlog");
        String named = settings.getString("runtime.mailbox.spill-dir");
        File folder = new File(named.isEmpty() ? System.getProperty("java.io.tmpdir") : named);
        if (!named.isEmpty() && !(folder.isDirectory() && folder.canWrite())) {
            throw settings.invalid("runtime.mailbox.spill-dir", "name a folder that exists and that you may write to");
        }
        return new MailLimits(backlog, settings.getBytes("runtime.mailbox.max-spill"), folder.toPath());
    }

    private static OptionalLong orderingSeed(Settings settings) {
        String value = word(settings, "runtime.check-ordering");
        try {
            return switch (value) {
                case "off", "false", "no" -> OptionalLong.empty();
                case "on", "true", "yes" -> OptionalLong.of(AUTO);
                default -> OptionalLong.of(Long.parseLong(value));
            };
        } catch (NumberFormatException e) {
            throw settings.invalid("runtime.check-ordering", "use off, on, or a whole number as the seed");
        }
    }

    private static String word(Settings settings, String key) {
        return settings.getString(key).toLowerCase(Locale.ROOT);
    }
}
