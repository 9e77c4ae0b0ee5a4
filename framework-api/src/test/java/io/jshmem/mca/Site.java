package io.jshmem.mca;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.SetupException;
import io.jshmem.spi.spml.SpmlComponent;
import io.jshmem.spi.spml.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** An installation in a folder, with the transports sm, ucx and psm, and what a user hands to it. */
final class Site {
    private static final String REFERENCE = """
            jshmem {
              # How much sm
              # is preferred.
              spml.sm.priority = 100
              spml.ucx {
                # How much ucx is preferred.
                priority = 50
                library = ""
                progress-thread = true
                eager-limit = 4096
              }
              spml.psm.priority = 50
              memheap.size = 64M
              memheap.max-size = auto
              runtime.grace-period = 500ms
            }
            another-library.home = ${not.set.anywhere}
            """;

    final Map<String, String> builder = new HashMap<>();
    final Map<String, String> properties = new HashMap<>();
    final Map<String, String> environment = new HashMap<>();
    private final List<Map.Entry<String, String>> mca = new ArrayList<>();
    private final Path folder;
    private Path config;
    private ClassLoader parent = Site.class.getClassLoader();

    public abstract static class Stub implements SpmlComponent {
        private final String name;

        protected Stub(String name) {
            this.name = name;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public int interfaceVersion() {
            return INTERFACE_VERSION;
        }

        @Override
        public Probe probe(Settings settings) {
            return Probe.usable("");
        }

        @Override
        public Class<? extends Transport> moduleClass() {
            return Transport.class;
        }
    }

    public static final class Sm extends Stub {
        public Sm() {
            super("sm");
        }
    }

    public static final class Ucx extends Stub {
        public Ucx() {
            super("ucx");
        }
    }

    public static final class Psm extends Stub {
        public Psm() {
            super("psm");
        }
    }

    Site(Path folder) {
        this.folder = folder;
        write("reference.conf", REFERENCE);
        installFirst();
    }

    /** Lists these providers, given as classes or as names, ahead of the usual three. */
    Site installFirst(Object... providers) {
        String lines = Stream.concat(Stream.of(providers), Stream.of(Ucx.class, Sm.class, Psm.class))
                .map(provider -> provider instanceof Class<?> type ? type.getName() : provider.toString())
                .collect(joining("\n"));
        write("META-INF/services/" + SpmlComponent.class.getName(), lines);
        return this;
    }

    Site parent(ClassLoader loader) {
        parent = loader;
        return this;
    }

    Path write(String name, String text) {
        try {
            Path file = folder.resolve(name);
            Files.createDirectories(file.getParent());
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Site mca(String key, String value) {
        mca.add(Map.entry(key, value));
        return this;
    }

    Site config(String text) {
        return config(write("site.conf", text));
    }

    Site config(Path file) {
        config = file;
        return this;
    }

    /** Loads as a PE does, from the options that a launcher would give its JVM. */
    Mca load() {
        Map<String, String> all = new HashMap<>(properties);
        for (String option : LaunchSettings.jvmOptions(mca, config)) {
            int equals = option.indexOf('=');
            all.put(option.substring("-D".length(), equals), option.substring(equals + 1));
        }
        return new Mca(new Sources(builder, all, environment), loader());
    }

    Mca loadAsLauncher() {
        return LaunchSettings.load(mca, config, properties, environment, loader());
    }

    ClassLoader loader() {
        try {
            return new URLClassLoader(new URL[] {folder.toUri().toURL()}, parent);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Setting setting(String key) {
        return load().allSettings().stream()
                .filter(setting -> setting.key().equals(key))
                .findFirst()
                .orElseThrow();
    }

    List<String> transports() {
        return load().candidates(Framework.SPML).stream().map(Candidate::name).toList();
    }

    String refusal() {
        SetupException refusal = catchThrowableOfType(SetupException.class, this::load);
        if (refusal == null) {
            throw new AssertionError("The settings were accepted");
        }
        return refusal.getMessage();
    }
}
