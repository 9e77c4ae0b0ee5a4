package io.jshmem.bench.compare;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The pairs of samples, and their summary. */
final class Results {
    private static final String COLUMNS = "%-24s %7s %15s %10s %10s  %s%n";

    /** A test's median ratio with its range, and each side's median. */
    record Row(String name, double ratio, double lowest, double highest, double jshmem, double peer, String unit) {}

    private record Pair(Sample peer, Sample jshmem) {}

    private final Map<String, List<Pair>> pairs = new LinkedHashMap<>();

    void add(Sample peer, Sample jshmem) {
        if (!peer.name().equals(jshmem.name()) || !peer.unit().equals(jshmem.unit())) {
            throw new IllegalStateException(
                    "the two sides are out of step: the peer gave " + peer + ", jshmem " + jshmem);
        }
        if (peer.value() <= 0 || jshmem.value() <= 0) {
            throw new IllegalStateException("no ratio can be had from " + peer + " and " + jshmem);
        }
        pairs.computeIfAbsent(peer.name(), _ -> new ArrayList<>()).add(new Pair(peer, jshmem));
    }

    List<Row> rows() {
        return pairs.values().stream().map(Results::summarise).toList();
    }

    String table() {
        StringBuilder text = new StringBuilder(COLUMNS.formatted("test", "ratio", "range", "jshmem", "peer", "unit"));
        for (Row row : rows()) {
            String range = rounded(row.lowest()) + " - " + rounded(row.highest());
            text.append(COLUMNS.formatted(
                    row.name(), rounded(row.ratio()), range, rounded(row.jshmem()), rounded(row.peer()), row.unit()));
        }
        return text.toString();
    }

    /** To three significant digits, which is more than these measurements hold. */
    static String rounded(double value) {
        BigDecimal digits = BigDecimal.valueOf(value).round(new MathContext(3));
        return digits.setScale(digits.scale() + 3 - digits.precision()).toPlainString();
    }

    private static Row summarise(List<Pair> pairs) {
        double[] ratios = sorted(pairs, pair -> pair.jshmem().speedOver(pair.peer()));
        Sample first = pairs.getFirst().peer();
        return new Row(
                first.name(),
                median(ratios),
                ratios[0],
                ratios[ratios.length - 1],
                median(sorted(pairs, pair -> pair.jshmem().value())),
                median(sorted(pairs, pair -> pair.peer().value())),
                first.unit());
    }

    private static double[] sorted(List<Pair> pairs, ToDoubleFunction<Pair> value) {
        return pairs.stream().mapToDouble(value).sorted().toArray();
    }

    private static double median(double[] sorted) {
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
