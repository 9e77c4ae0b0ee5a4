package io.jshmem.mca;

import io.jshmem.spi.Component;
import io.jshmem.spi.ComponentModule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A framework's components, sorted into candidates and the rest by its {@code select} setting. */
final class ComponentChoice<M extends ComponentModule> {
    static final String NONE = "none";

    private final List<Candidate<M>> candidates = new ArrayList<>();
    private final Map<String, String> passedOver;

    ComponentChoice(Installed<M> installed, MergedSettings settings) {
        Framework<M> framework = installed.framework();
        Setting select = settings.get(framework.selectKey());
        boolean excludes = select.value().isEmpty() || select.value().startsWith("^");
        Set<String> listed = parse(select, excludes, settings);
        for (String name : listed) {
            check(name, excludes, installed, settings);
        }

        passedOver = new TreeMap<>(installed.broken());
        for (Map.Entry<String, Component<M>> entry : installed.loaded().entrySet()) {
            String name = entry.getKey();
            if (listed.contains(name) == excludes) {
                passedOver.put(name, "left out by " + MergedSettings.describe(select));
            } else {
                insert(new Candidate<>(framework, name, entry.getValue(), settings, !excludes));
            }
        }
    }

    List<Candidate<M>> candidates() {
        return Collections.unmodifiableList(candidates);
    }

    Map<String, String> passedOver() {
        return Collections.unmodifiableMap(passedOver);
    }

    /** Candidates arrive in the order of their names, which thus settles ties. */
    private void insert(Candidate<M> candidate) {
        int at = candidates.size();
        while (at > 0 && candidates.get(at - 1).priority() < candidate.priority()) {
            at--;
        }
        candidates.add(at, candidate);
    }

    private static Set<String> parse(Setting select, boolean excludes, MergedSettings settings) {
        Set<String> names = new LinkedHashSet<>();
        if (select.value().isEmpty() || select.value().equalsIgnoreCase(NONE)) {
            return names;
        }
        for (String item : select.value().toLowerCase(Locale.ROOT).split(",", -1)) {
            String name = item.strip();
            if (name.startsWith("^")) {
                if (!excludes) {
                    throw settings.invalid(
                            select.key(),
                            "a list either includes or excludes. Write a,b for only these, or ^a,b for all but these");
                }
                name = name.substring(1).strip();
            }
            if (name.equals(NONE)) {
                throw settings.invalid(select.key(), "none stands alone");
            }
            if (!name.isEmpty()) {
                names.add(name);
            }
        }
        if (names.isEmpty()) {
            throw settings.invalid(select.key(), "the list names no component");
        }
        return names;
    }

    private static void check(String name, boolean excludes, Installed<?> installed, MergedSettings settings) {
        Framework<?> framework = installed.framework();
        // A component that cannot be loaded cannot tell its name, but its reference.conf does.
        if (installed.loaded().containsKey(name) || (excludes && settings.has(framework.priorityKey(name)))) {
            return;
        }
        String reason = installed.broken().get(name);
        if (reason != null) {
            throw settings.invalid(framework.selectKey(), name + " cannot be used: " + reason);
        }
        StringBuilder problem = new StringBuilder("there is no " + framework + " component " + Text.quote(name) + ".");
        Set<String> names = installed.loaded().keySet();
        problem.append(
                names.isEmpty()
                        ? " None is installed."
                        : " Installed, nearest first: " + String.join(", ", Nearest.sorted(name, names)) + ".");
        installed.broken().forEach((which, why) -> problem.append("\n  " + which + ": " + why));
        throw settings.invalid(framework.selectKey(), problem.toString());
    }
}
