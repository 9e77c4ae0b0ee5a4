package io.jshmem.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;

/** Sums up the links, and points out those that are much slower than the rest. That is a hint, and no failure. */
final class LinkReport {
    /** A link is slow if it is this many times worse than a good one, which is better than three in four. */
    private static final double SLOW_FACTOR = 3;

    /** A few more switches on the way are no fault. */
    private static final double HARMLESS_MICROS = 5;

    private static final int MOST_LINES = 8;

    private LinkReport() {}

    static List<String> lines(List<Link> links, IntFunction<String> names) {
        if (links.isEmpty()) {
            return List.of("none, in a job of one PE");
        }
        double[] latencies = sorted(links, Link::latency);
        double[] bandwidths = sorted(links, Link::bandwidth);
        List<String> lines = new ArrayList<>();
        lines.add(format(
                "8-byte get   %.2f us (%.2f to %.2f), over %d links",
                at(latencies, 0.5), at(latencies, 0), at(latencies, 1), links.size() / 2));
        lines.add(format(
                "4 MiB put    %.0f MB/s (%.0f to %.0f)", at(bandwidths, 0.5), at(bandwidths, 0), at(bandwidths, 1)));
        double latencyLimit = SLOW_FACTOR * at(latencies, 0.25) + HARMLESS_MICROS;
        double bandwidthLimit = at(bandwidths, 0.75) / SLOW_FACTOR;
        List<Link> slow = links.stream()
                .filter(link -> link.latency() > latencyLimit || link.bandwidth() < bandwidthLimit)
                .sorted(Comparator.comparingDouble(
                        link -> -Math.max(link.latency() / latencyLimit, bandwidthLimit / link.bandwidth())))
                .toList();
        List<String> findings = findings(links, slow, names);
        lines.addAll(findings.subList(0, Math.min(findings.size(), MOST_LINES)));
        if (findings.size() > MOST_LINES) {
            lines.add("and " + (findings.size() - MOST_LINES) + " more");
        }
        return lines;
    }

    /** A node is to blame if it has several slow partners, and they are most of those that it met. */
    private static List<String> findings(List<Link> all, List<Link> slow, IntFunction<String> names) {
        Map<Integer, List<Integer>> met = partners(all);
        List<String> findings = new ArrayList<>();
        List<Link> unexplained = new ArrayList<>(slow);
        partners(slow).forEach((pe, others) -> {
            int total = met.getOrDefault(pe, others).size();
            if (others.size() >= 2 && 2 * others.size() > total) {
                Link worst = slow.stream()
                        .filter(link -> link.from() == pe || link.to() == pe)
                        .findFirst()
                        .orElseThrow();
                findings.add("SLOW node    " + names.apply(pe) + ", with " + others.size() + " of " + total
                        + " partners: " + figures(worst));
                unexplained.removeIf(link -> link.from() == pe || link.to() == pe);
            }
        });
        unexplained.forEach(link -> findings.add(
                "SLOW link    " + names.apply(link.from()) + " to " + names.apply(link.to()) + ": " + figures(link)));
        return findings;
    }

    private static Map<Integer, List<Integer>> partners(List<Link> links) {
        Map<Integer, List<Integer>> partners = new TreeMap<>();
        for (Link link : links) {
            for (int[] pair : new int[][] {{link.from(), link.to()}, {link.to(), link.from()}}) {
                List<Integer> known = partners.computeIfAbsent(pair[0], _ -> new ArrayList<>());
                if (!known.contains(pair[1])) {
                    known.add(pair[1]);
                }
            }
        }
        return partners;
    }

    private static String figures(Link link) {
        return format("%.2f us, %.0f MB/s", link.latency(), link.bandwidth());
    }

    private static double[] sorted(List<Link> links, ToDoubleFunction<Link> figure) {
        return links.stream().mapToDouble(figure).sorted().toArray();
    }

    private static double at(double[] sorted, double fraction) {
        return sorted[(int) Math.round(fraction * (sorted.length - 1))];
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the product's class path.
    private static String format(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
