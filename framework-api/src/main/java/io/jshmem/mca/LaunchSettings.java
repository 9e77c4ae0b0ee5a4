package io.jshmem.mca;

import io.jshmem.spi.SetupException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Carries a launcher's {@code --mca} and {@code --config} options to its PEs, each at its own level of precedence. */
public final class LaunchSettings {
    private LaunchSettings() {}

    /** The {@code -D} options for a PE's JVM. */
    public static List<String> jvmOptions(List<Map.Entry<String, String>> mcaPairs, @Nullable Path config) {
        List<String> options = new ArrayList<>();
        properties(mcaPairs, config).forEach((name, value) -> options.add("-D" + name + "=" + value));
        return options;
    }

    /**
     * What a PE would see that was started with {@link #jvmOptions}, these system properties and this environment.
     *
     * @throws SetupException if that PE would throw one
     */
    public static Mca load(
            List<Map.Entry<String, String>> mcaPairs,
            @Nullable Path config,
            Map<String, String> systemProperties,
            Map<String, String> environment,
            ClassLoader loader) {
        Map<String, String> properties = new HashMap<>(systemProperties);
        properties.putAll(properties(mcaPairs, config));
        return new Mca(new Sources(Map.of(), properties, environment), loader);
    }

    private static Map<String, String> properties(List<Map.Entry<String, String>> mcaPairs, @Nullable Path config) {
        Map<String, String> properties = new LinkedHashMap<>();
        for (int i = 0; i < mcaPairs.size(); i++) {
            properties.put(Sources.MCA_KEY + i, mcaPairs.get(i).getKey());
            properties.put(Sources.MCA_VALUE + i, mcaPairs.get(i).getValue());
        }
        if (config != null) {
            properties.put(Sources.CONFIG, config.toAbsolutePath().toString());
        }
        return properties;
    }
}
