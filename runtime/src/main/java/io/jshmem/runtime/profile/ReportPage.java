package io.jshmem.runtime.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Fills the profile's page with its data, as JSON that the page's own script draws. */
final class ReportPage {
    private static final int MOST_ADVICE = 4;

    private ReportPage() {}

    static String render(String program, List<PeProfile> pes) {
        int perCell = PeProfile.pesPerCell(pes.size());
        String data = String.format(
                Locale.ROOT,
                """
                {"program":%s,"pes":%d,"pesPerCell":%d,"wall":%s,"bytes":%s,"operations":%s,\
                "sizes":%s,"waits":%s,"transports":%s,"counters":%s,"advice":%s}""",
                quote(program),
                pes.size(),
                perCell,
                rows(pes, perCell, pe -> List.of(pe.wallNanos())),
                rows(pes, perCell, PeProfile::bytes),
                rows(pes, perCell, PeProfile::operations),
                sum(pes, PeProfile::sizes),
                rows(pes, perCell, PeProfile::waitNanos),
                totals(pes, PeProfile::peersByTransport),
                totals(pes, PeProfile::counters),
                pes.stream()
                        .map(PeProfile::advice)
                        .filter(text -> !text.isEmpty())
                        .limit(MOST_ADVICE)
                        .map(ReportPage::quote)
                        .toList());
        try (InputStream page = Objects.requireNonNull(ReportPage.class.getResourceAsStream("report.html"))) {
            return new String(page.readAllBytes(), UTF_8).replace("@DATA@", data);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<List<Long>> rows(List<PeProfile> pes, int perCell, Function<PeProfile, List<Long>> field) {
        return IntStream.iterate(0, from -> from < pes.size(), from -> from + perCell)
                .mapToObj(from -> sum(pes.subList(from, Math.min(from + perCell, pes.size())), field))
                .toList();
    }

    private static List<Long> sum(List<PeProfile> pes, Function<PeProfile, List<Long>> field) {
        return IntStream.range(0, field.apply(pes.getFirst()).size())
                .mapToObj(i ->
                        pes.stream().mapToLong(pe -> field.apply(pe).get(i)).sum())
                .toList();
    }

    private static String totals(List<PeProfile> pes, Function<PeProfile, Map<String, Long>> field) {
        Map<String, Long> totals = new TreeMap<>();
        pes.forEach(pe -> field.apply(pe).forEach((name, value) -> totals.merge(name, value, Long::sum)));
        return totals.entrySet().stream()
                .map(entry -> quote(entry.getKey()) + ":" + entry.getValue())
                .collect(joining(",", "{", "}"));
    }

    /** Escapes all but letters and digits, so that no text can end the string or the script around it. */
    private static String quote(String text) {
        return text.chars()
                .mapToObj(c -> c < 128 && Character.isLetterOrDigit(c)
                        ? Character.toString(c)
                        : "\\u" + HexFormat.of().toHexDigits((char) c))
                .collect(joining("", "\"", "\""));
    }
}
