package io.jshmem.mca;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.shaded.config.Config;
import io.jshmem.shaded.config.ConfigException;
import io.jshmem.shaded.config.ConfigFactory;
import io.jshmem.shaded.config.ConfigIncludeContext;
import io.jshmem.shaded.config.ConfigIncluder;
import io.jshmem.shaded.config.ConfigIncluderClasspath;
import io.jshmem.shaded.config.ConfigIncluderFile;
import io.jshmem.shaded.config.ConfigIncluderURL;
import io.jshmem.shaded.config.ConfigObject;
import io.jshmem.shaded.config.ConfigOrigin;
import io.jshmem.shaded.config.ConfigParseOptions;
import io.jshmem.shaded.config.ConfigValue;
import io.jshmem.spi.SetupException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads one settings file and those that it includes. */
final class SettingsFile {
    static final int MOST_BYTES = 1 << 20;
    static final int MOST_FILES = 64;

    private final ClassLoader loader;
    private final boolean allOurs;
    private int filesRead;

    private SettingsFile(ClassLoader loader, boolean allOurs) {
        this.loader = loader;
        this.allOurs = allOurs;
    }

    /** A file that is all ours, so the {@code jshmem} around its keys is optional. */
    static List<Assignment> config(Path path, ClassLoader loader) {
        return assignments(
                path.toString(),
                () -> new SettingsFile(loader, true).file(path, true).resolve());
    }

    /** The {@code jshmem} section of the application's own files. */
    static List<Assignment> application(String resource, ClassLoader loader) {
        return assignments(
                resource, () -> Hocon.ownSection(new SettingsFile(loader, false).resources(resource, false)));
    }

    /** The {@code jshmem} section of the file that stands in for {@code application.conf}. */
    static List<Assignment> application(Path path, ClassLoader loader) {
        return assignments(path.toString(), () -> Hocon.ownSection(new SettingsFile(loader, false).file(path, false)));
    }

    private static List<Assignment> assignments(String name, Supplier<Config> reader) {
        try {
            List<Assignment> assignments = new ArrayList<>();
            for (Map.Entry<String, ConfigValue> leaf :
                    Hocon.leaves(reader.get()).entrySet()) {
                String value = Hocon.text(leaf.getValue());
                String place = Hocon.place(leaf.getValue());
                if (value.indexOf('\uFFFD') >= 0) {
                    throw refusal(place, "the value is not UTF-8 text. Save the file as UTF-8.");
                }
                assignments.add(new Assignment(leaf.getKey(), value, place));
            }
            return assignments;
        } catch (ConfigException e) {
            ConfigOrigin origin = e.origin();
            // Typesafe Config's hint advises renaming the file to .properties, which would not help here.
            String message = String.valueOf(e.getMessage()).replaceFirst("(?s) \\(if you intended .*", "");
            throw origin == null
                    ? refusal(name, message)
                    : refusal(Hocon.place(origin), message.replace(origin.description() + ": ", ""));
        } catch (InvalidPathException e) {
            throw refusal(name, "it includes " + Text.quote(e.getInput()) + ", which is no file name in this locale.");
        } catch (StackOverflowError e) {
            throw refusal(name, "its sections or substitutions are nested too deeply.");
        }
    }

    private static SetupException refusal(String place, String cause) {
        int longest = 600;
        return new SetupException("Cannot read the settings file " + place + ": "
                + (cause.length() > longest ? cause.substring(0, longest) + "..." : cause));
    }

    private Config file(Path path, boolean required) {
        if (!Files.exists(path)) {
            return missing(path.toString(), required);
        }
        if (!Files.isRegularFile(path)) {
            throw refusal(path.toString(), "it is not a regular file, and every PE must be able to read it.");
        }
        if (!Files.isReadable(path)) {
            throw refusal(path.toString(), "permission denied.");
        }
        try (InputStream in = Files.newInputStream(path)) {
            return parse(in, path.toString(), new Includer(path));
        } catch (IOException e) {
            throw refusal(path.toString(), e.toString());
        }
    }

    private Config resources(String name, boolean required) {
        try {
            List<URL> urls = Collections.list(loader.getResources(name.startsWith("/") ? name.substring(1) : name));
            Config all = urls.isEmpty() ? missing(name, required) : ConfigFactory.empty();
            for (URL url : urls) {
                try (InputStream in = Defaults.open(url)) {
                    all = all.withFallback(parse(in, Defaults.describe(url), new Includer(null)));
                }
            }
            return all;
        } catch (IOException e) {
            throw refusal(name, e.toString());
        }
    }

    private static Config missing(String name, boolean required) {
        if (required) {
            throw refusal(name, "there is no such file.");
        }
        return ConfigFactory.empty();
    }

    private Config parse(InputStream in, String name, Includer includer) throws IOException {
        if (++filesRead > MOST_FILES) {
            throw refusal(name, "more than " + MOST_FILES + " files are included. Does one include itself?");
        }
        byte[] bytes = in.readNBytes(MOST_BYTES + 1);
        if (bytes.length > MOST_BYTES) {
            throw refusal(name, "it is larger than the limit of 1 MiB.");
        }
        String text = String.join("\n", new String(bytes, UTF_8).lines().toList());
        if (text.indexOf('\0') >= 0) {
            throw refusal(name + ":1", "it is UTF-16 or not text at all. Save it as UTF-8.");
        }
        return ConfigFactory.parseString(
                OpenMpiLines.toHocon(text),
                ConfigParseOptions.defaults().setOriginDescription(name).setIncluder(includer));
    }

    /** Gives included files the same grammar and limits as the first. */
    private final class Includer
            implements ConfigIncluder, ConfigIncluderFile, ConfigIncluderClasspath, ConfigIncluderURL {
        private final @Nullable Path including;

        Includer(@Nullable Path including) {
            this.including = including;
        }

        @Override
        public ConfigIncluder withFallback(ConfigIncluder fallback) {
            return this;
        }

        @Override
        public ConfigObject include(ConfigIncludeContext context, String what) {
            if (including == null) {
                return includeResources(context, what);
            }
            Path beside = including.resolveSibling(what);
            return includeFile(
                    context, (Files.exists(beside) ? beside : including.resolveSibling(named(what))).toFile());
        }

        @Override
        public ConfigObject includeFile(ConfigIncludeContext context, File what) {
            return file(what.toPath(), isRequired(context)).root();
        }

        @Override
        public ConfigObject includeResources(ConfigIncludeContext context, String what) {
            return resources(named(what), isRequired(context)).root();
        }

        @Override
        public ConfigObject includeURL(ConfigIncludeContext context, URL what) {
            if (allOurs) {
                throw refusal(what.toString(), "a URL cannot be included, as every PE would fetch it. Include a file.");
            }
            return ConfigFactory.empty().root();
        }

        /** HOCON lets an include leave out the extension. */
        private static String named(String what) {
            return what.lastIndexOf('.') > what.lastIndexOf('/') ? what : what + ".conf";
        }

        private static boolean isRequired(ConfigIncludeContext context) {
            return !context.parseOptions().getAllowMissing();
        }
    }
}
