package io.jshmem.mca;

import io.jshmem.spi.Component;
import io.jshmem.spi.ComponentModule;
import io.jshmem.spi.SetupException;
import java.security.CodeSource;
import java.util.HashMap;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.Spliterator;
import java.util.TreeMap;
import java.util.TreeSet;

/** What {@link ServiceLoader} finds for one framework. One broken jar does not hide the components after it. */
final class Installed<M extends ComponentModule> {
    /** ServiceLoader does not promise to move on after an error. */
    private static final int MOST_PROVIDERS = 1000;

    private final Framework<M> framework;
    private final Map<String, Component<M>> loaded = new TreeMap<>();
    private final Map<String, String> broken = new TreeMap<>();
    private final Map<String, Class<?>> classesByName = new HashMap<>();

    Installed(Framework<M> framework, ClassLoader loader) {
        this.framework = framework;
        Witness witness = new Witness(loader);
        Spliterator<? extends ServiceLoader.Provider<? extends Component<M>>> providers =
                ServiceLoader.load(framework.service(), witness).stream().spliterator();
        boolean more = true;
        for (int i = 0; more && i < MOST_PROVIDERS; i++) {
            witness.lastAsked = framework.service().getName();
            try {
                more = providers.tryAdvance(this::add);
            } catch (ServiceConfigurationError | LinkageError e) {
                broken.put(witness.lastAsked, "cannot be loaded: " + FailureReason.describe(e));
            }
        }
    }

    Framework<M> framework() {
        return framework;
    }

    /** The components that can be probed, by name. */
    Map<String, Component<M>> loaded() {
        return loaded;
    }

    /** Why the others cannot, by name or class. */
    Map<String, String> broken() {
        return broken;
    }

    /** The names of all that could tell theirs, broken or not. */
    Set<String> names() {
        return new TreeSet<>(classesByName.keySet());
    }

    private void add(ServiceLoader.Provider<? extends Component<M>> provider) {
        Component<M> component;
        String name;
        int version;
        try {
            component = provider.get();
            name = component.name();
            version = component.interfaceVersion();
        } catch (Exception | ServiceConfigurationError | LinkageError e) {
            broken.put(provider.type().getName(), "cannot be loaded: " + FailureReason.describe(e));
            return;
        }
        if (name == null || !isLegal(name)) {
            broken.put(
                    provider.type().getName(),
                    "its name is \"" + name
                            + "\", but a name is lower-case letters and digits, and not none or select");
            return;
        }
        Class<?> namesake = classesByName.put(name, component.getClass());
        if (namesake != null) {
            throw new SetupException("Two " + framework + " components are named " + name + ": " + locate(namesake)
                    + " and " + locate(component.getClass()) + ". Remove or rename one.");
        }
        if (version == Component.INTERFACE_VERSION) {
            loaded.put(name, component);
        } else {
            broken.put(
                    name,
                    "built for interface version " + version + ", but this jshmem has version "
                            + Component.INTERFACE_VERSION + "; rebuild " + locate(component.getClass()));
        }
    }

    private static boolean isLegal(String name) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if ((c < 'a' || c > 'z') && (c < '0' || c > '9')) {
                return false;
            }
        }
        return !name.isEmpty() && !name.equals(ComponentChoice.NONE) && !name.equals("select");
    }

    private static String locate(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        return source == null || source.getLocation() == null
                ? type.getName()
                : type.getName() + " in " + Defaults.describe(source.getLocation());
    }

    /** Remembers which class was being loaded, as the error for a missing superclass does not name it. */
    private static final class Witness extends ClassLoader {
        String lastAsked = "";

        Witness(ClassLoader parent) {
            super(parent);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            lastAsked = name;
            return super.loadClass(name, resolve);
        }
    }
}
