package io.jshmem.mca;

import io.jshmem.spi.Settings;
import io.jshmem.spi.SetupException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The winning value of every setting. */
final class MergedSettings implements Settings {
    private final Map<String, Setting> byKey;

    MergedSettings(Map<String, Setting> byKey) {
        this.byKey = new TreeMap<>(byKey);
    }

    static String describe(Setting setting) {
        return setting.key() + " = " + Text.quote(setting.value()) + " (from " + setting.source() + ")";
    }

    static SetupException invalid(Setting setting, String problem) {
        boolean ended = problem.endsWith(".") || problem.contains("\n");
        return new SetupException("Bad setting " + describe(setting) + ": " + problem + (ended ? "" : "."));
    }

    @Override
    public SetupException invalid(String key, String problem) {
        return invalid(get(key), problem);
    }

    static String wholeNumber(int min, int max) {
        return "expected a whole number from " + min + " to " + max;
    }

    List<Setting> all() {
        return List.copyOf(byKey.values());
    }

    boolean has(String key) {
        return byKey.containsKey(key);
    }

    Setting get(String key) {
        Setting setting = byKey.get(key);
        if (setting == null) {
            throw Defaults.missing(key);
        }
        return setting;
    }

    @Override
    public String getString(String key) {
        return get(key).value();
    }

    @Override
    public boolean getBoolean(String key) {
        return parsed(key, ValueSyntax.toSwitch(getString(key)), ValueSyntax.SWITCH);
    }

    @Override
    public int getInt(String key, int min, int max) {
        Integer value = ValueSyntax.toInt(getString(key));
        if (value == null || value < min || value > max) {
            throw invalid(key, wholeNumber(min, max));
        }
        return value;
    }

    @Override
    public long getBytes(String key) {
        return parsed(key, ValueSyntax.toBytes(getString(key)), ValueSyntax.SIZE);
    }

    @Override
    public Duration getDuration(String key) {
        return parsed(key, ValueSyntax.toDuration(getString(key)), ValueSyntax.DURATION);
    }

    @Override
    public boolean isDefault(String key) {
        return get(key).isDefault();
    }

    private <T> T parsed(String key, @Nullable T value, String expected) {
        if (value == null) {
            throw invalid(key, expected);
        }
        return value;
    }
}
