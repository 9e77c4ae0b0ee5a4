package io.jshmem.mca;

import io.jshmem.spi.SetupException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Everything that can give a setting a value, and the order of precedence. */
final class Sources {
    /** System properties with this prefix pass between launcher and PE, and are no settings. */
    static final String INTERNAL = Hocon.PREFIX + "internal.";

    /** Followed by 0, 1, 2 and so on, it holds the key of each {@code --mca}. */
    static final String MCA_KEY = INTERNAL + "mca.key.";

    static final String MCA_VALUE = INTERNAL + "mca.value.";
    static final String CONFIG = INTERNAL + "config";

    /** Tells logging frameworks the PE's number, and is no setting either. */
    private static final String PE_NUMBER = Hocon.PREFIX + "pe";

    private static final String ENVIRONMENT_PREFIX = "JSHMEM_MCA_";
    private static final String HEAP_SIZE = "memheap.size";

    private final Map<String, String> builder;
    private final Map<String, String> properties;
    private final Map<String, String> environment;

    Sources(Map<String, String> builder, Map<String, String> properties, Map<String, String> environment) {
        this.builder = builder;
        this.properties = properties;
        this.environment = environment;
    }

    /** Lowest first: each level overwrites those before it. */
    void applyTo(Merger merger, ClassLoader loader) {
        merger.applyFile(application(loader));
        String config = properties.get(CONFIG);
        if (config != null) {
            merger.applyFile(SettingsFile.config(Path.of(config), loader));
        }
        if (merger.knows(HEAP_SIZE)) {
            merger.apply(symmetricSize());
        }
        merger.apply(prefixed(environment, ENVIRONMENT_PREFIX, "the environment variable "));
        merger.apply(prefixed(properties, Hocon.PREFIX, "-D"));
        // One by one, so that the last of a repeated option wins.
        for (int i = 0; properties.containsKey(MCA_KEY + i); i++) {
            String key = properties.getOrDefault(MCA_KEY + i, "");
            merger.apply(List.of(new Assignment(key, properties.getOrDefault(MCA_VALUE + i, ""), "--mca")));
        }
        for (Map.Entry<String, String> entry : builder.entrySet()) {
            merger.apply(List.of(new Assignment(entry.getKey(), entry.getValue(), "Builder.set")));
        }
    }

    /** Typesafe Config's own properties can name a stand-in for {@code application.conf}. */
    private List<Assignment> application(ClassLoader loader) {
        String file = properties.get("config.file");
        if (file != null) {
            return SettingsFile.application(Path.of(file), loader);
        }
        String resource = properties.getOrDefault("config.resource", "application.conf");
        return loader.getResource(resource) == null ? List.of() : SettingsFile.application(resource, loader);
    }

    private List<Assignment> symmetricSize() {
        for (String variable : List.of("SHMEM_SYMMETRIC_SIZE", "SMA_SYMMETRIC_SIZE")) {
            String text = environment.getOrDefault(variable, "").strip();
            if (!text.isEmpty()) {
                Long bytes = ValueSyntax.toSymmetricSize(text);
                if (bytes == null) {
                    throw new SetupException("Bad environment variable " + variable + "=" + Text.quote(text) + ": "
                            + ValueSyntax.SIZE + ".");
                }
                String value = bytes.equals(ValueSyntax.toBytes(text)) ? text : bytes.toString();
                return List.of(new Assignment(HEAP_SIZE, value, "the environment variable " + variable));
            }
        }
        return List.of();
    }

    private static List<Assignment> prefixed(Map<String, String> variables, String prefix, String kind) {
        Map<String, Assignment> byName = new TreeMap<>();
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            String name = variable.getKey();
            if (name.startsWith(prefix) && !name.startsWith(INTERNAL) && !name.equals(PE_NUMBER)) {
                byName.put(name, new Assignment(name.substring(prefix.length()), variable.getValue(), kind + name));
            }
        }
        return new ArrayList<>(byName.values());
    }
}
