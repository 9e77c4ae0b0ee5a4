package io.jshmem.mca;

import io.jshmem.shaded.config.Config;
import io.jshmem.shaded.config.ConfigException;
import io.jshmem.shaded.config.ConfigList;
import io.jshmem.shaded.config.ConfigObject;
import io.jshmem.shaded.config.ConfigOrigin;
import io.jshmem.shaded.config.ConfigValue;
import io.jshmem.shaded.config.ConfigValueType;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Flattens Typesafe Config's trees into dotted keys and text, the form in which all sources are merged. */
final class Hocon {
    static final String ROOT = "jshmem";
    static final String PREFIX = ROOT + ".";

    private Hocon() {}

    /** Only what stands under {@code jshmem}: the rest is another library's, and may not even resolve. */
    static Config ownSection(Config file) {
        Config own = file.root().withOnlyKey(ROOT).toConfig();
        return own.isResolved() ? own : own.resolveWith(file);
    }

    static Map<String, ConfigValue> leaves(Config resolved) {
        Map<String, ConfigValue> leaves = new TreeMap<>();
        collect("", resolved.root(), leaves);
        return leaves;
    }

    private static void collect(String prefix, ConfigObject section, Map<String, ConfigValue> leaves) {
        for (Map.Entry<String, ConfigValue> entry : section.entrySet()) {
            if (entry.getValue() instanceof ConfigObject inner) {
                collect(prefix + entry.getKey() + ".", inner, leaves);
            } else {
                leaves.put(prefix + entry.getKey(), entry.getValue());
            }
        }
    }

    /** A scalar as it was written, or a list's items joined by commas. */
    static String text(ConfigValue value) {
        if (value instanceof ConfigList list) {
            StringJoiner items = new StringJoiner(",");
            for (ConfigValue item : list) {
                items.add(text(item));
            }
            return items.toString();
        }
        if (value.valueType() == ConfigValueType.NULL || value instanceof ConfigObject) {
            throw new ConfigException.Parse(value.origin(), "a value is text, a number or a list of those");
        }
        return value.unwrapped() instanceof String text
                ? text
                : value.atKey("v").getString("v");
    }

    /** File and line. */
    static String place(ConfigValue value) {
        return place(value.origin());
    }

    static String place(ConfigOrigin origin) {
        int line = origin.lineNumber();
        return line < 0 ? origin.description() : origin.withLineNumber(-1).description() + ":" + line;
    }
}
