package io.jshmem.launcher;

import io.jshmem.os.Processes;
import io.jshmem.runtime.bootstrap.ProcessTimeout;
import io.jshmem.runtime.local.PeMain;
import io.jshmem.runtime.local.Ticket;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The command line of a PE's JVM. */
final class PeCommand {
    /** The share of the machine's or the container's memory that its PEs' Java heaps may take together. */
    private static final double JAVA_HEAPS_PERCENT = 60;

    private static final Duration GRACE_BEFORE_JOINING = Duration.ofMillis(500);

    private static final List<String> DEFAULTS = List.of(
            "--enable-native-access=ALL-UNNAMED",
            // A killed JVM would leave its file in /tmp/hsperfdata.
            "-XX:-UsePerfData",
            // Otherwise each exit waits 300 ms for the threads that sleep in system calls.
            "-XX:UserThreadWaitAttemptsAtExit=0",

            // Standard output is the program's alone.
            "-Xlog:disable",
            "-Xlog:all=warning,aot*=off,cds*=off:stderr");

    private final JobOptions options;
    private final List<String> settings;
    private final Duration gracePeriod;
    private final List<String> tail = new ArrayList<>();
    private @Nullable DebugTarget debugged;

    /** Throws if a setting on the command line is bad. Other settings are left to the PEs, which saves start-up time. */
    PeCommand(JobOptions options, UserProgram program, List<String> arguments) throws IOException {
        this.options = options;
        List<Path> extras = options.extraClassPath(program.classPath());
        gracePeriod = options.setsAnything()
                ? options.load(extras).settings().getDuration("runtime.grace-period")
                : GRACE_BEFORE_JOINING;
        settings = options.settingOptions();
        tail.addAll(List.of("-cp", ClassPaths.join(Installation.library(), extras)));
        tail.addAll(List.of(PeMain.class.getName(), program.mainClass()));
        tail.addAll(arguments);
    }

    void debug(DebugTarget target) {
        debugged = target;
    }

    List<String> words(Ticket ticket) {
        List<String> own = new ArrayList<>(ticket.jvmOptions());
        own.addAll(AotCache.trainingOptions(ticket.rank()));
        if (debugged != null && debugged.pe() == ticket.rank()) {
            own.add(debugged.jvmOption());
        }
        return words(ticket.rank(), ticket.size(), own);
    }

    /** The user's options come after the defaults, and so override them. */
    private List<String> words(int pe, int pesOnThisNode, List<String> own) {
        List<String> words = new ArrayList<>(List.of(Installation.java()));
        words.addAll(DEFAULTS);
        words.addAll(JitDefaults.options());
        String chosen = usersJvmOptions();
        // No threads of its own beside the PEs, and the cheapest barriers. A JVM refuses two collectors.
        if (!chosen.matches("(?s).*-XX:\\+Use\\w+GC\\b.*")) {
            words.add("-XX:+UseSerialGC");
        }
        if (!chosen.contains("-XX:MaxRAMPercentage")) {
            words.add("-XX:MaxRAMPercentage=" + JAVA_HEAPS_PERCENT / pesOnThisNode);
        }
        words.addAll(AotCache.options(chosen));
        words.addAll(options.jvmOptionsOf(pe));
        words.add("-Djshmem.pe=" + pe);
        words.addAll(settings);
        words.addAll(own);
        words.addAll(tail);
        return words;
    }

    Duration gracePeriod() {
        return gracePeriod;
    }

    Map<String, String> variables() {
        return options.variables();
    }

    /** Replaces this process, so that the outer launcher's descriptors and signals reach the PE. It never returns. */
    int becomePe(Duration timeout) throws IOException {
        OuterLauncher outer = OuterLauncher.ofThisProcess();
        List<String> own =
                timeout.isZero() ? List.of() : List.of("-D" + ProcessTimeout.LIMIT + "=" + timeout.toMillis());
        Processes.exec(words(outer.rank(), outer.pesOnThisNode(), own), variables());
        throw new AssertionError("exec returned");
    }

    private String usersJvmOptions() {
        List<String> all = new ArrayList<>(options.jvmOptions);
        for (String name : List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")) {
            all.add(variables().getOrDefault(name, System.getenv().getOrDefault(name, "")));
        }
        return String.join(" ", all);
    }
}
