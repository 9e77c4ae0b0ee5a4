package io.jshmem.mca;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The grammars of values. Each parser gives null for text that is not of its form, or is too large for its type. */
final class ValueSyntax {
    static final String SWITCH = "expected true, false, on, off, yes, no, 1 or 0";
    static final String SIZE = "expected a size below 8 EiB, such as 4096, 512K, 64M or 1.5G";
    static final String DURATION = "expected a duration below 292 years, such as 500ms, 30s, 5m or 2h";

    private static final String MULTIPLIERS = "kmgt";
    private static final int LONGEST_NUMBER = 40;
    private static final long SECOND = 1_000_000_000;

    private ValueSyntax() {}

    static @Nullable Boolean toSwitch(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "on", "yes", "1" -> true;
            case "false", "off", "no", "0" -> false;
            default -> null;
        };
    }

    static @Nullable Integer toInt(String text) {
        try {
            return Integer.valueOf(text);
        } catch (NumberFormatException e) {
            return null;
        }
    }

    static @Nullable Long toBytes(String text) {
        String unit = unit(text);
        if (unit.isEmpty() || unit.equals("b") || unit.equals("bytes")) {
            return scaled(text, 1);
        }
        String rest = unit.substring(1);
        return rest.isEmpty() || rest.equals("b") || rest.equals("i") || rest.equals("ib")
                ? toSymmetricSize(text)
                : null;
    }

    /** OpenSHMEM's grammar for SHMEM_SYMMETRIC_SIZE, which ignores whatever follows the multiplier. */
    static @Nullable Long toSymmetricSize(String text) {
        String unit = unit(text);
        if (unit.isEmpty()) {
            return scaled(text, 1);
        }
        int power = MULTIPLIERS.indexOf(unit.charAt(0)) + 1;
        return power == 0 ? null : scaled(text, 1L << (10 * power));
    }

    static @Nullable Duration toDuration(String text) {
        long unit = switch (unit(text)) {
            case "ns", "nanos", "nanosecond", "nanoseconds" -> 1;
            case "us", "micros", "microsecond", "microseconds" -> 1_000;
            case "ms", "millis", "millisecond", "milliseconds" -> 1_000_000;
            case "", "s", "sec", "second", "seconds" -> SECOND;
            case "m", "min", "minute", "minutes" -> 60 * SECOND;
            case "h", "hour", "hours" -> 3_600 * SECOND;
            case "d", "day", "days" -> 86_400 * SECOND;
            default -> 0;
        };
        Long nanos = unit == 0 ? null : scaled(text, unit);
        return nanos == null ? null : Duration.ofNanos(nanos);
    }

    /** What is wrong with a value, as far as its default shows the type; null if nothing. */
    static @Nullable String mismatch(String value, String defaultValue) {
        if (defaultValue.equals("true") || defaultValue.equals("false")) {
            return toSwitch(value) == null ? SWITCH : null;
        }
        boolean takesSize = toBytes(defaultValue) != null;
        boolean takesDuration = toDuration(defaultValue) != null;
        boolean bare = unit(defaultValue).isEmpty();
        if (takesSize && takesDuration && !bare) {
            // 64M is a size, and 5m may be minutes.
            takesDuration = defaultValue.endsWith("m");
        }
        if ((!takesSize && !takesDuration)
                || (takesSize && toBytes(value) != null)
                || (takesDuration && toDuration(value) != null)
                || (bare && toInt(value) != null)) {
            return null;
        }
        // A bare default may count bytes or seconds, so a unit is only judged when the setting is read.
        return bare ? "expected a number" : takesDuration ? DURATION : SIZE;
    }

    private static String unit(String text) {
        return text.substring(numberEnd(text)).strip().toLowerCase(Locale.ROOT);
    }

    private static int numberEnd(String text) {
        int end = 0;
        while (end < text.length() && (isDigit(text, end) || text.charAt(end) == '.')) {
            end++;
        }
        if (end < text.length() && Character.toLowerCase(text.charAt(end)) == 'e') {
            // Two digits of exponent pass every limit, and more would make BigDecimal compute for minutes.
            int exponent = text.startsWith("+", end + 1) ? end + 2 : end + 1;
            if (isDigit(text, exponent)) {
                return isDigit(text, exponent + 1) ? exponent + 2 : exponent + 1;
            }
        }
        return end;
    }

    private static boolean isDigit(String text, int at) {
        return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
    }

    private static @Nullable Long scaled(String text, long unit) {
        int end = numberEnd(text);
        if (end == 0 || end > LONGEST_NUMBER) {
            return null;
        }
        try {
            String number = text.substring(0, end);
            if (number.chars().allMatch(Character::isDigit)) {
                // Initialising BigDecimal costs a process 50 ms.
                return Math.multiplyExact(Long.parseLong(number), unit);
            }
            return new BigDecimal(number)
                    .multiply(BigDecimal.valueOf(unit))
                    .setScale(0, RoundingMode.CEILING)
                    .longValueExact();
        } catch (NumberFormatException | ArithmeticException e) {
            return null;
        }
    }
}
