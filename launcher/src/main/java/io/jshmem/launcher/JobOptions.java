package io.jshmem.launcher;

import io.jshmem.mca.LaunchSettings;
import io.jshmem.mca.Mca;
import io.jshmem.spi.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code run}, {@code exec}, {@code info} and {@code bench} share. */
final class JobOptions {
    @Option(
            names = {"--mca", "-mca"},
            arity = "2",
            paramLabel = "KEY VALUE",
            hideParamSyntax = true,
            description = "A setting, such as --mca spml ^ucx. 'jshmem info --all' lists them.")
    List<String> mcaWords = new ArrayList<>();

    @Option(names = "--config", paramLabel = "FILE", description = "A file of settings.")
    @Nullable
    Path config;

    @Option(names = "--components", paramLabel = "DIR", description = "A folder of jars with more components.")
    List<Path> componentFolders = new ArrayList<>();

    @Option(
            names = {"-cp", "-classpath", "--class-path"},
            paramLabel = "PATH",
            description = "The program's class path.")
    List<String> classPaths = new ArrayList<>();

    @Option(names = "-x", paramLabel = "NAME[=VALUE]", description = "An environment variable for the PEs.")
    List<String> exports = new ArrayList<>();

    @Option(
            names = "-J",
            paramLabel = "JVM_OPTION",
            description = "An option for the PEs' JVMs, such as -J-Xmx4g. {pe} in it is the PE's number.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--profile", paramLabel = "FILE.html", description = "Write a report of traffic and waiting time.")
    @Nullable
    Path profile;

    /** As if the command line ended in {@code --mca key value}. */
    void set(String key, String value) {
        mcaWords.addAll(List.of(key, value));
    }

    /** Whether the command line may hold a setting. */
    boolean setsAnything() {
        for (String option : jvmOptions) {
            if (option.startsWith("-Djshmem.") || option.startsWith("-Dconfig.")) {
                return true;
            }
        }
        for (String name : variables().keySet()) {
            if (name.startsWith("JSHMEM_") || name.endsWith("_SYMMETRIC_SIZE")) {
                return true;
            }
        }
        return !mcaWords.isEmpty() || config != null;
    }

    /** The {@code -J} options as one PE gets them. */
    List<String> jvmOptionsOf(int pe) {
        List<String> options = new ArrayList<>();
        for (String option : jvmOptions) {
            options.add(option.replace("{pe}", Integer.toString(pe)));
        }
        return options;
    }

    /** The system properties that carry the settings to a PE. */
    List<String> settingOptions() {
        return LaunchSettings.jvmOptions(mcaPairs(), config);
    }

    /** All that a PE loads besides jshmem itself: components, {@code programJars} and {@code -cp}. */
    List<Path> extraClassPath(List<Path> programJars) throws IOException {
        List<Path> entries = new ArrayList<>(Installation.components());
        for (Path folder : componentFolders) {
            if (!Files.isDirectory(LocaleCheck.absolute(folder.toString()))) {
                throw new SetupException("--components " + folder + " is not a folder. Name the folder of the jars.");
            }
            entries.addAll(ClassPaths.jarsIn(folder));
        }
        entries.addAll(programJars);
        for (String classPath : classPaths) {
            entries.addAll(ClassPaths.parse(classPath));
        }
        entries.removeAll(Installation.library());
        return entries.stream().distinct().toList();
    }

    /** What {@code -x} adds. A bare name adds nothing, as the PEs inherit the whole environment. */
    Map<String, String> variables() {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String export : exports) {
            String[] parts = export.split("=", 2);
            if (parts[0].isEmpty()) {
                throw new SetupException("-x " + export + " names no variable. Write -x NAME=VALUE.");
            }
            if (parts.length == 2) {
                variables.put(parts[0], parts[1]);
            }
        }
        return variables;
    }

    /** The settings and components as a PE will see them; it throws if a setting is bad. */
    Mca load(List<Path> extraClassPath) throws IOException {
        Map<String, String> properties = new HashMap<>();
        System.getProperties().stringPropertyNames().forEach(name -> properties.put(name, System.getProperty(name)));
        for (String option : jvmOptionsOf(0)) {
            if (option.startsWith("-D")) {
                String[] parts = option.substring(2).split("=", 2);
                properties.put(parts[0], parts.length == 2 ? parts[1] : "");
            }
        }
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.putAll(variables());
        return LaunchSettings.load(mcaPairs(), config, properties, environment, ClassPaths.loader(extraClassPath));
    }

    private List<Map.Entry<String, String>> mcaPairs() {
        List<Map.Entry<String, String>> pairs = new ArrayList<>();
        for (int i = 0; i < mcaWords.size(); i += 2) {
            pairs.add(Map.entry(mcaWords.get(i), mcaWords.get(i + 1)));
        }
        if (profile != null) {
            pairs.add(Map.entry("runtime.profile", writable(profile).toString()));
        }
        return pairs;
    }

    /** Checked now, and not when a long job has ended. */
    private static Path writable(Path profile) {
        Path file = LocaleCheck.absolute(profile.toString());
        Path folder = file.resolveSibling("");
        if (Files.isDirectory(file) || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new SetupException("--profile " + profile + " cannot be written. Name a file in a writable folder.");
        }
        String name = file.toString();
        if (name.endsWith(".java") || name.endsWith(".jar")) {
            throw new SetupException(
                    "--profile " + profile + " would overwrite a program. Write --profile report.html PROGRAM.");
        }
        return file;
    }
}
