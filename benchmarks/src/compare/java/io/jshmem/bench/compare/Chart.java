package io.jshmem.bench.compare;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Draws a page's first table of ratios as bars from 1 on a logarithmic axis, where twice as fast is as long as half as fast. */
final class Chart {
    private static final int WIDTH = 820;
    private static final int MARGIN = 24;
    private static final int PLOT_LEFT = 320;
    private static final int PLOT_RIGHT = 596;
    private static final int RATIO_RIGHT = 656;
    private static final int JSHMEM_RIGHT = 726;
    private static final int PEER_RIGHT = 796;
    private static final int TOP = 96;
    private static final int ROW_HEIGHT = 24;
    private static final int BAR_HEIGHT = 14;
    private static final int BASELINE = 4;
    private static final int MAX_TICKS = 8;

    /** The chart brings its own background, so it reads on any page, whichever scheme the browser reports. */
    private static final String STYLE = """
            <style>
            text { font: 13px system-ui, "Segoe UI", Helvetica, Arial, sans-serif; fill: #1f2328 }
            .title { font-size: 18px } .title, .ratio { font-weight: 600 } .quiet { fill: #59636e; font-size: 12px }
            .card { fill: #ffffff; stroke: #d1d9e0 } .grid { stroke: #e4e8ec } .level, .range { stroke: #1f2328 }
            .faster { fill: #4493f8 } .slower { fill: #e8853b }
            @media (prefers-color-scheme: dark) {
              text { fill: #f0f6fc } .quiet { fill: #9198a1 }
              .card { fill: #0d1117; stroke: #3d444d } .grid { stroke: #262c36 } .level, .range { stroke: #f0f6fc }
              .faster { fill: #1f6feb } .slower { fill: #bd561d }
            }
            </style>
            """;

    /** The cells of a line: name, ratio, lowest-highest, and the two times. */
    private record Row(String name, String ratioText, double lowest, double highest, String jshmem, String peer) {
        static Row of(String line) {
            String[] cells = line.replace("`", "").split(" *\\| *", -1);
            String[] range = cells[3].split("-", -1);
            return new Row(
                    cells[1], cells[2], Double.parseDouble(range[0]), Double.parseDouble(range[1]), cells[4], cells[5]);
        }

        double ratio() {
            return Double.parseDouble(ratioText);
        }
    }

    private final List<Row> rows;
    private final int lowestPower;
    private final int highestPower;

    public static void main(String[] args) throws IOException {
        Files.writeString(Path.of(args[1]), new Chart(Files.readString(Path.of(args[0]))).svg());
    }

    Chart(String page) {
        rows = page.lines()
                .dropWhile(line -> !line.startsWith("|"))
                .takeWhile(line -> line.startsWith("|"))
                .skip(2)
                .map(Row::of)
                .toList();
        lowestPower =
                (int) Math.floor(log2(rows.stream().mapToDouble(Row::lowest).reduce(1, Math::min)));
        highestPower =
                (int) Math.ceil(log2(rows.stream().mapToDouble(Row::highest).reduce(2, Math::max)));
    }

    String svg() {
        int bottom = TOP + rows.size() * ROW_HEIGHT;
        int height = bottom + 2 * MARGIN;
        StringBuilder svg = new StringBuilder();
        svg.append("<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\"")
                .append(String.format(Locale.ROOT, " width=\"%d\" height=\"%d\"", WIDTH, height))
                .append(String.format(Locale.ROOT, " viewBox=\"0 0 %d %d\">\n", WIDTH, height))
                .append("<title>The speed of whole programs on jshmem, as a multiple of their peers'</title>\n")
                .append(STYLE)
                .append(rectangle("card", 0.5, 0.5, WIDTH - 1, height - 1, 8))
                .append(text("title", "start", MARGIN, 36, "Whole programs beside C on Open MPI"))
                .append(text("quiet", "start", MARGIN, 56, "2 PEs, no warm-up. Thin lines show the range."))
                .append(text("quiet", "end", RATIO_RIGHT, TOP - 8, "ratio"))
                .append(text("quiet", "end", JSHMEM_RIGHT, TOP - 8, "jshmem"))
                .append(text("quiet", "end", PEER_RIGHT, TOP - 8, "peer"));
        int step = Math.ceilDiv(highestPower - lowestPower, MAX_TICKS);
        for (int power = Math.ceilDiv(lowestPower, step) * step; power <= highestPower; power += step) {
            double x = x(Math.scalb(1.0, power));
            BigDecimal whole = BigDecimal.TWO.pow(Math.abs(power));
            svg.append(line("grid", x, TOP, x, bottom));
            svg.append(text("quiet", "middle", x, bottom + 18, (power < 0 ? "1/" : "") + whole + "×"));
        }
        for (int i = 0; i < rows.size(); i++) {
            svg.append(row(rows.get(i), TOP + (i + 0.5) * ROW_HEIGHT));
        }
        return svg.append(line("level", x(1), TOP - 4, x(1), bottom))
                .append(text("quiet", "middle", x(1), TOP - 8, "level"))
                .append("</svg>\n")
                .toString();
    }

    private String row(Row row, double y) {
        double left = Math.min(x(1), x(row.ratio()));
        double length = Math.abs(x(row.ratio()) - x(1));
        return text("name", "start", MARGIN, y + BASELINE, row.name())
                + rectangle(row.ratio() >= 1 ? "faster" : "slower", left, y - BAR_HEIGHT / 2.0, length, BAR_HEIGHT, 2)
                + line("range", x(row.lowest()), y, x(row.highest()), y)
                + text("ratio", "end", RATIO_RIGHT, y + BASELINE, row.ratioText() + "×")
                + text("quiet", "end", JSHMEM_RIGHT, y + BASELINE, row.jshmem())
                + text("quiet", "end", PEER_RIGHT, y + BASELINE, row.peer());
    }

    private double x(double ratio) {
        return PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * (log2(ratio) - lowestPower) / (highestPower - lowestPower);
    }

    private static double log2(double value) {
        return Math.log(value) / Math.log(2);
    }

    private static String text(String style, String anchor, double x, double y, String content) {
        return String.format(
                Locale.ROOT,
                "<text class=\"%s\" text-anchor=\"%s\" x=\"%.1f\" y=\"%.1f\">%s</text>\n",
                style,
                anchor,
                x,
                y,
                content.replace("&", "&amp;").replace("<", "&lt;"));
    }

    private static String rectangle(String style, double x, double y, double width, double height, int radius) {
        return String.format(
                Locale.ROOT,
                "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" rx=\"%d\"/>\n",
                style,
                x,
                y,
                width,
                height,
                radius);
    }

    private static String line(String style, double x1, double y1, double x2, double y2) {
        return String.format(
                Locale.ROOT,
                "<line class=\"%s\" x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\"/>\n",
                style,
                x1,
                y1,
                x2,
                y2);
    }
}
