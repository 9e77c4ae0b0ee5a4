package io.jshmem.bench.compare;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One side's result for one test. */
record Sample(String name, double value, String unit) {
    private static final Pattern LINE = Pattern.compile("(\\w+) ([0-9.]+) (\\S+) # [0-9.]+ [0-9.]+");

    /** Reads an output line of {@code bench.c}; empty for any other line. */
    static Optional<Sample> parse(String line) {
        Matcher match = LINE.matcher(line);
        return match.matches()
                ? Optional.of(new Sample(match.group(1), Double.parseDouble(match.group(2)), match.group(3)))
                : Optional.empty();
    }

    /** How many times faster this is than {@code other}: a rate should be high, and a time low. */
    double speedOver(Sample other) {
        return unit.endsWith("/s") ? value / other.value : other.value / value;
    }
}
