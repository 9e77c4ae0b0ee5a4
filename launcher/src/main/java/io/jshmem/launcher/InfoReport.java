package io.jshmem.launcher;

import static java.util.stream.Collectors.joining;

import io.jshmem.mca.Candidate;
import io.jshmem.mca.Framework;
import io.jshmem.mca.Mca;
import io.jshmem.mca.Setting;
import io.jshmem.spi.Probe;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code jshmem info} prints. */
final class InfoReport {
    private static final int WIDTH = 100;
    private static final String INDENT = "      ";

    private final List<Row> components = new ArrayList<>();
    private final List<Setting> settings;
    private final List<String> warnings;
    private final boolean all;

    /** A component. One that was passed over has no priority. */
    private record Row(
            String framework, String name, @Nullable Integer priority, boolean usable, String detail) {
        String status() {
            return priority == null ? "passed over" : usable ? "usable" : "not usable";
        }
    }

    private InfoReport(Mca mca, boolean all) {
        for (Framework<?> framework : Framework.ALL) {
            for (Candidate<?> candidate : mca.candidates(framework)) {
                Probe probe = candidate.probe();
                components.add(new Row(
                        framework.name(), candidate.name(), candidate.priority(), probe.usable(), probe.detail()));
            }
            mca.passedOver(framework)
                    .forEach((name, reason) -> components.add(new Row(framework.name(), name, null, false, reason)));
        }
        this.settings = mca.allSettings().stream()
                .filter(setting -> all || !setting.isDefault())
                .toList();
        this.warnings = mca.warnings();
        this.all = all;
    }

    /** Probes every candidate and lists it, then the settings that were changed, or all. Ends with a line break. */
    static String render(Mca mca, boolean all, boolean json) {
        InfoReport report = new InfoReport(mca, all);
        return json ? report.json() : report.text();
    }

    private String text() {
        StringBuilder out = new StringBuilder();
        int longestName = components.stream()
                .filter(row -> row.priority() != null)
                .mapToInt(row -> row.name().length())
                .reduce("COMPONENT".length(), Math::max);
        String format = "%-9s  %-" + longestName + "s  %8s  %s\n";
        out.append(String.format(Locale.ROOT, format, "FRAMEWORK", "COMPONENT", "PRIORITY", "STATUS"));
        for (Row row : components) {
            String status = row.detail().isEmpty() ? row.status() : row.status() + ": " + printable(row.detail());
            out.append(String.format(
                    Locale.ROOT,
                    format,
                    row.framework(),
                    row.name(),
                    row.priority() == null ? "-" : row.priority(),
                    status));
        }
        if (!settings.isEmpty()) {
            out.append(all ? "\nSettings\n" : "\nChanged settings (--all lists every one)\n");
        }
        for (Setting setting : settings) {
            out.append("  %s = %s\n".formatted(setting.key(), shown(setting.value())));
            out.append(INDENT).append(source(setting)).append('\n');
            if (all) {
                wrap(setting.description(), out);
            }
        }
        warnings.forEach(warning -> out.append("\nWarning: ").append(warning).append('\n'));
        return out.toString();
    }

    private static String source(Setting setting) {
        if (!setting.isDefault()) {
            return "from " + printable(setting.source()) + "; the default is " + shown(setting.defaultValue());
        }
        // The jar's name tells whose setting it is; the folders before it would only fill the line.
        int jarEnd = setting.source().lastIndexOf("!/");
        return "default, from " + setting.source().substring(setting.source().lastIndexOf('/', jarEnd) + 1);
    }

    private static void wrap(String paragraph, StringBuilder out) {
        String rest = printable(paragraph);
        while (!rest.isEmpty()) {
            int space = rest.length() > WIDTH ? rest.lastIndexOf(' ', WIDTH) : -1;
            int end = space > 0 ? space : rest.length();
            out.append(INDENT).append(rest, 0, end).append('\n');
            rest = rest.substring(end).strip();
        }
    }

    private static String shown(String value) {
        return value.isEmpty() || !value.equals(printable(value)) ? quoted(value) : value;
    }

    private static String printable(String text) {
        return text.replaceAll("\\p{Cc}+", " ");
    }

    private String json() {
        Stream<String> componentObjects = components.stream()
                .map(row -> "{\"framework\": %s, \"name\": %s, \"priority\": %s, \"usable\": %s, \"detail\": %s}"
                        .formatted(
                                quoted(row.framework()),
                                quoted(row.name()),
                                row.priority(),
                                row.usable(),
                                quoted(row.detail())));
        Stream<String> settingObjects = settings.stream()
                .map(setting ->
                        "{\"key\": %s, \"value\": %s, \"source\": %s, \"isDefault\": %s, \"default\": %s, \"description\": %s}"
                                .formatted(
                                        quoted(setting.key()),
                                        quoted(setting.value()),
                                        quoted(setting.source()),
                                        setting.isDefault(),
                                        quoted(setting.defaultValue()),
                                        quoted(setting.description())));
        return "{\n  \"components\": %s,\n  \"settings\": %s,\n  \"warnings\": %s\n}\n"
                .formatted(
                        array(componentObjects),
                        array(settingObjects),
                        array(warnings.stream().map(InfoReport::quoted)));
    }

    private static String array(Stream<String> items) {
        String lines = items.collect(joining(",\n    "));
        return lines.isEmpty() ? "[]" : "[\n    " + lines + "\n  ]";
    }

    /** A JSON string in ASCII, which survives any locale. */
    private static String quoted(String text) {
        StringBuilder out = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~') {
                out.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
            } else {
                out.append(c == '"' || c == '\\' ? "\\" : "").append(c);
            }
        }
        return out.append('"').toString();
    }
}
