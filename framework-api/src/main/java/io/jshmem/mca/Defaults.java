package io.jshmem.mca;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.shaded.config.Config;
import io.jshmem.shaded.config.ConfigException;
import io.jshmem.shaded.config.ConfigFactory;
import io.jshmem.shaded.config.ConfigParseOptions;
import io.jshmem.shaded.config.ConfigValue;
import io.jshmem.spi.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLDecoder;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads every jar's {@code reference.conf}, which together say what settings there are. */
final class Defaults {
    static final String DEFAULT_PRIORITY = "10";

    private Defaults() {}

    static Map<String, Setting> read(ClassLoader loader, List<Installed<?>> installed) {
        Map<String, Setting> defaults = new TreeMap<>();
        try {
            for (Map.Entry<String, ConfigValue> leaf :
                    Hocon.leaves(Hocon.ownSection(parseAll(loader))).entrySet()) {
                String key = leaf.getKey().substring(Hocon.PREFIX.length());
                ConfigValue value = leaf.getValue();
                defaults.put(key, Setting.ofDefault(key, Hocon.text(value), Hocon.place(value), comment(value)));
            }
        } catch (IOException | ConfigException e) {
            throw new SetupException("Cannot read the default settings: " + e.getMessage(), e);
        }
        for (Installed<?> components : installed) {
            Framework<?> framework = components.framework();
            if (!defaults.containsKey(framework.selectKey())) {
                throw missing(framework.selectKey());
            }
            for (String name : components.names()) {
                String key = framework.priorityKey(name);
                if (!defaults.containsKey(key)) {
                    String description = "The priority of " + name + ", whose jar states none.";
                    defaults.put(key, Setting.ofDefault(key, DEFAULT_PRIORITY, "the default", description));
                }
            }
        }
        return defaults;
    }

    static SetupException missing(String key) {
        return new SetupException("No reference.conf gives a default for " + Hocon.PREFIX + key
                + ". If this is a shaded jar, merge the reference.conf files of its dependencies, and their"
                + " META-INF/services files: in maven-shade-plugin, use an AppendingTransformer for reference.conf and"
                + " the ServicesResourceTransformer. If a new component reads this setting, add it to that component's"
                + " reference.conf.");
    }

    /** A resource or a jar as people know it: by its path. */
    static String describe(URL url) {
        String text = url.toString();
        int path = text.indexOf("file:");
        try {
            return path < 0 ? text : URLDecoder.decode(text.substring(path + 5).replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException notEscaped) {
            return text;
        }
    }

    static InputStream open(URL url) throws IOException {
        URLConnection connection = url.openConnection();
        // A cached connection would hold the jar open, and serve its old contents after it is replaced.
        connection.setUseCaches(false);
        return connection.getInputStream();
    }

    private static Config parseAll(ClassLoader loader) throws IOException {
        Config all = ConfigFactory.empty();
        for (URL url : Collections.list(loader.getResources("reference.conf"))) {
            String text;
            try (InputStream in = open(url)) {
                text = new String(in.readAllBytes(), UTF_8);
            }
            // Other libraries' files can be long, and every PE would parse them.
            if (text.contains(Hocon.ROOT)) {
                ConfigParseOptions options =
                        ConfigParseOptions.defaults().setClassLoader(loader).setOriginDescription(describe(url));
                all = all.withFallback(ConfigFactory.parseString(text, options));
            }
        }
        return all;
    }

    private static String comment(ConfigValue value) {
        StringBuilder text = new StringBuilder();
        for (String line : value.origin().comments()) {
            text.append(line.strip()).append(' ');
        }
        return text.toString().strip();
    }
}
