package io.jshmem.mca;

import io.jshmem.spi.SetupException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Lays one source after another over the defaults, and refuses unknown keys and values of the wrong type. */
final class Merger {
    private static final int SUGGESTIONS = 3;

    /** A key this near to a framework's own setting is a slip, and not the section of some absent component. */
    private static final int SLIP = 2;

    private final Map<String, Setting> settings;
    private final Map<String, String> keysByFold = new HashMap<>();
    private final Map<String, Set<String>> componentsByFramework = new HashMap<>();
    private final Map<String, String> warningsBySection = new LinkedHashMap<>();

    Merger(Map<String, Setting> defaults, List<Installed<?>> installed) {
        settings = defaults;
        for (String key : defaults.keySet()) {
            keysByFold.putIfAbsent(Text.fold(key), key);
        }
        for (Installed<?> components : installed) {
            Framework<?> framework = components.framework();
            keysByFold.put(framework.name(), framework.selectKey());
            componentsByFramework.put(framework.name(), components.names());
        }
    }

    boolean knows(String key) {
        return settings.containsKey(key);
    }

    MergedSettings settings() {
        return new MergedSettings(settings);
    }

    List<String> warnings() {
        return List.copyOf(warningsBySection.values());
    }

    void apply(List<Assignment> level) {
        merge(level, false);
    }

    /** A site's file serves installations with different components, so it may have sections for absent ones. */
    void applyFile(List<Assignment> level) {
        merge(level, true);
    }

    private void merge(List<Assignment> level, boolean isFile) {
        Map<String, Assignment> seen = new HashMap<>();
        for (Assignment assignment : level) {
            String typed = withoutRoot(assignment.key());
            Setting setting = settings.get(knows(typed) ? typed : keysByFold.getOrDefault(Text.fold(typed), ""));
            if (setting == null) {
                if (isFile && warnIfComponentIsAbsent(typed, assignment.source())) {
                    continue;
                }
                throw unknown(typed, assignment.source());
            }
            Assignment rival = seen.put(setting.key(), assignment);
            if (rival != null && !rival.value().equals(assignment.value())) {
                throw MergedSettings.invalid(
                        setting.setBy(assignment),
                        rival.source() + " spells it differently and sets it to " + Text.quote(rival.value())
                                + ". Remove one");
            }
            settings.put(setting.key(), checked(setting.setBy(assignment)));
        }
    }

    private static String withoutRoot(String key) {
        return Text.fold(key).startsWith(Hocon.ROOT + "_") ? key.substring(Hocon.PREFIX.length()) : key;
    }

    private static Setting checked(Setting setting) {
        String problem;
        if (setting.key().endsWith(".priority")) {
            problem = ValueSyntax.toInt(setting.value()) == null ? "expected a whole number" : null;
        } else {
            problem = ValueSyntax.mismatch(setting.value(), setting.defaultValue());
        }
        if (problem != null) {
            throw MergedSettings.invalid(setting, problem);
        }
        return setting;
    }

    private boolean warnIfComponentIsAbsent(String typed, String source) {
        String section = absentSection(typed);
        if (section == null) {
            return false;
        }
        if (!warningsBySection.containsKey(section)) {
            int dot = section.indexOf('.');
            String framework = section.substring(0, dot);
            String component = section.substring(dot + 1);
            List<String> installed = Nearest.sorted(component, componentsOf(framework));
            warningsBySection.put(
                    section,
                    "Ignoring the settings for " + Text.quote(component) + " in " + source + ": no such " + framework
                            + " component is installed."
                            + (installed.isEmpty()
                                    ? ""
                                    : " Installed, nearest first: " + String.join(", ", installed) + "."));
        }
        return true;
    }

    /** The {@code framework.component} that an unknown key belongs to, if there is no such component. */
    private @Nullable String absentSection(String typed) {
        String[] words = typed.toLowerCase(Locale.ROOT).split(typed.contains(".") ? "\\." : "_", 3);
        if (words.length < 3
                || Framework.named(words[0]) == null
                || componentsOf(words[0]).contains(words[1])) {
            return null;
        }
        String section = words[0] + "." + words[1];
        for (String key : settings.keySet()) {
            boolean frameworksOwn = key.indexOf('.') == key.lastIndexOf('.');
            if (Text.fold(key + ".").startsWith(Text.fold(section + "."))
                    || (frameworksOwn && Nearest.distance(typed, key) <= SLIP)) {
                return null;
            }
        }
        return section;
    }

    private Set<String> componentsOf(String framework) {
        return componentsByFramework.getOrDefault(framework, Set.of());
    }

    private SetupException unknown(String typed, String source) {
        boolean underscores = typed.contains("_") && !typed.contains(".");
        Set<String> names = new TreeSet<>(componentsByFramework.keySet());
        for (String key : settings.keySet()) {
            names.add(underscores ? Text.fold(key) : key);
        }
        List<String> nearest = Nearest.sorted(typed, names).subList(0, SUGGESTIONS);
        String section = absentSection(typed);
        return new SetupException("Unknown setting " + Text.quote(typed) + " (from " + source + ")"
                + (section == null ? "" : ": no component " + Text.quote(section) + " is installed")
                + ". Nearest: " + String.join(", ", nearest) + ". \"jshmem info --all\" lists every setting.");
    }
}
