package io.jshmem.launcher;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** {@code --timeout}, for {@code run}, {@code exec} and {@code bench}. */
final class TimeoutOption {
    /** Zero for never. */
    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            converter = DurationConverter.class,
            description = "End the job after 90s, 5m or 2h, and say what each PE waits for.")
    Duration limit = Duration.ZERO;

    static Optional<Duration> parse(String text) {
        Matcher parts =
                Pattern.compile("(\\d{1,9}(?:\\.\\d+)?) ?(ms|s|m|min|h|d|)").matcher(text.strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        ChronoUnit unit = switch (parts.group(2)) {
            case "ms" -> ChronoUnit.MILLIS;
            case "m", "min" -> ChronoUnit.MINUTES;
            case "h" -> ChronoUnit.HOURS;
            case "d" -> ChronoUnit.DAYS;
            default -> ChronoUnit.SECONDS;
        };
        return Optional.of(Duration.ofMillis((long) Math.ceil(
                Double.parseDouble(parts.group(1)) * unit.getDuration().toMillis())));
    }

    static final class DurationConverter implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            return parse(text)
                    .orElseThrow(() -> new TypeConversionException(
                            "'" + text + "' is no duration. Write 500ms, 90s, 5m, 2h or 1d."));
        }
    }
}
