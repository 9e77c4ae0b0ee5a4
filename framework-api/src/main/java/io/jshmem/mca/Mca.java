package io.jshmem.mca;

import io.jshmem.spi.ComponentModule;
import io.jshmem.spi.Settings;
import io.jshmem.spi.SetupException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;

/** The installed components and the merged settings. Immutable, so the PEs that are threads of one JVM share one. */
public final class Mca {
    private final MergedSettings settings;
    private final List<String> warnings;
    private final Map<Framework<?>, ComponentChoice<?>> selections = new HashMap<>();

    Mca(Sources sources, ClassLoader loader) {
        List<Installed<?>> installed = new ArrayList<>();
        for (Framework<?> framework : Framework.ALL) {
            installed.add(new Installed<>(framework, loader));
        }
        Merger merger = new Merger(Defaults.read(loader, installed), installed);
        sources.applyTo(merger, loader);
        settings = merger.settings();
        warnings = merger.warnings();
        for (Installed<?> components : installed) {
            selections.put(components.framework(), new ComponentChoice<>(components, settings));
        }
    }

    /**
     * Finds the components that the thread's context class loader sees, and merges and checks this process's settings.
     *
     * @param builderOverrides settings that outrank all others
     * @throws SetupException if a setting is unknown or malformed, or two components share a name
     */
    public static Mca load(Map<String, String> builderOverrides) {
        ClassLoader loader =
                Objects.requireNonNullElse(Thread.currentThread().getContextClassLoader(), Mca.class.getClassLoader());
        Properties system = System.getProperties();
        Map<String, String> properties = new HashMap<>();
        for (String name : system.stringPropertyNames()) {
            properties.put(name, system.getProperty(name, ""));
        }
        return new Mca(new Sources(builderOverrides, properties, System.getenv()), loader);
    }

    /** The merged settings. */
    public Settings settings() {
        return settings;
    }

    /** Every setting with its value, source and description, ordered by key. */
    public List<Setting> allSettings() {
        return settings.all();
    }

    /** What was ignored in settings files, a sentence each. Loading prints nothing: one PE of a job should. */
    public List<String> warnings() {
        return warnings;
    }

    /** The components that the framework's {@code select} admits: highest priority first, ties by name, unprobed. */
    public <M extends ComponentModule> List<Candidate<M>> candidates(Framework<M> framework) {
        return selection(framework).candidates();
    }

    /** Why each other component is no candidate, by its name or, if that cannot be had, by its class. */
    public Map<String, String> passedOver(Framework<?> framework) {
        return selection(framework).passedOver();
    }

    @SuppressWarnings("unchecked") // each selection is filed under its own framework
    private <M extends ComponentModule> ComponentChoice<M> selection(Framework<M> framework) {
        return (ComponentChoice<M>) Objects.requireNonNull(selections.get(framework));
    }
}
