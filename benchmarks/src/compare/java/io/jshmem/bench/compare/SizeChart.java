package io.jshmem.bench.compare;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Draws ratios against the size of the data, with a line for each family of tests. Both axes are logarithmic. */
record SizeChart(List<Results.Row> rows, String conditions) {
    private static final Pattern NAME = Pattern.compile("mpi_(\\w+)_(\\d+)");
    private static final List<String> COLOURS = List.of("#2f6db5", "#e08a1e", "#3d9970", "#b8405e", "#7a5cb8");
    private static final List<String> SIZES = List.of("16 B", "128 B", "1 KiB", "8 KiB", "64 KiB", "512 KiB", "4 MiB");
    private static final int LEFT = 60;
    private static final int STEP = 85;
    private static final int LEVEL = 190;
    private static final int PER_DOUBLING = 45;

    static boolean suits(List<Results.Row> rows) {
        return rows.stream().allMatch(row -> NAME.matcher(row.name()).matches());
    }

    String svg() {
        StringBuilder svg = new StringBuilder("""
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 700 370" font-family="sans-serif" font-size="13">
                <rect width="700" height="370" fill="white"/>
                """);
        text(svg, LEFT, 24, "start", "black", "Speed beside MPI. " + conditions);
        int right = LEFT + STEP * (SIZES.size() - 1);
        for (double ratio = 0.125; ratio <= 8; ratio *= 2) {
            add(svg, "<path d=\"M%d %dH%d\" stroke=\"%s\"/>", LEFT, y(ratio), right, ratio == 1 ? "black" : "#d5dae2");
            text(
                    svg,
                    LEFT - 8,
                    y(ratio) + 4,
                    "end",
                    "black",
                    BigDecimal.valueOf(ratio).stripTrailingZeros().toPlainString());
        }
        for (int i = 0; i < SIZES.size(); i++) {
            text(svg, LEFT + STEP * i, 350, "middle", "black", SIZES.get(i));
        }
        Map<String, StringJoiner> lines = new LinkedHashMap<>();
        for (Results.Row row : rows) {
            MatchResult name = NAME.matcher(row.name()).results().findFirst().orElseThrow();
            int x = LEFT + STEP * (Long.numberOfTrailingZeros(Long.parseLong(name.group(2))) - 4) / 3;
            lines.computeIfAbsent(name.group(1), _ -> new StringJoiner(" ")).add(x + "," + y(row.ratio()));
        }
        int index = 0;
        for (Map.Entry<String, StringJoiner> line : lines.entrySet()) {
            String colour = COLOURS.get(index % COLOURS.size());
            add(
                    svg,
                    "<polyline points=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"2\"/>",
                    line.getValue(),
                    colour);
            text(svg, right + 25, 70 + 22 * index++, "start", colour, line.getKey());
        }
        return svg.append("</svg>\n").toString();
    }

    private static int y(double ratio) {
        return LEVEL - (int) Math.round(PER_DOUBLING * Math.log(Math.clamp(ratio, 0.1, 10)) / Math.log(2));
    }

    private static void text(StringBuilder svg, int x, int y, String anchor, String colour, String words) {
        add(svg, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\" fill=\"%s\">%s</text>", x, y, anchor, colour, words);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static void add(StringBuilder svg, String element, Object... values) {
        svg.append(String.format(Locale.ROOT, element, values)).append('\n');
    }
}
