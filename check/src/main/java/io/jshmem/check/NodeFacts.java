package io.jshmem.check;

import io.jshmem.Shmem;
import io.jshmem.mca.Candidate;
import io.jshmem.mca.Framework;
import io.jshmem.mca.Mca;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What this node has and what it chose. */
final class NodeFacts {
    /** Named one by one, since the libraries' other variables include their jobs' keys. */
    private static final List<String> VARIABLES = List.of(
            "UCX_TLS", "UCX_NET_DEVICES", "UCX_ATOMIC_MODE", "FI_PROVIDER", "FI_MR_CACHE_MONITOR", "PSM2_DEVICES");

    private NodeFacts() {}

    /** {@code dropped} has the runtime's reasons, by {@code framework.component}. */
    static List<Fact> of(Shmem shmem, Map<String, String> dropped) {
        Mca mca = Mca.load(Map.of());
        List<Fact> facts = new ArrayList<>();
        facts.add(new Fact(
                "machine",
                Stream.of("os.name", "os.version", "os.arch")
                                .map(System::getProperty)
                                .collect(Collectors.joining(" "))
                        + ", Java " + Runtime.version() + ", "
                        + Runtime.getRuntime().availableProcessors()
                        + " processors for a PE"));
        facts.add(new Fact("limits", limits()));
        mca.candidates(Framework.BOOTSTRAP).stream()
                .filter(candidate -> candidate.probe().usable())
                .findFirst()
                .ifPresent(first -> facts.add(new Fact("bootstrap", first.name())));
        Set<String> transports =
                IntStream.range(0, shmem.nPes()).mapToObj(shmem::transportTo).collect(Collectors.toSet());
        addComponents(facts, mca, Framework.SPML, transports, dropped);
        addComponents(facts, mca, Framework.SMSC, firstKept(mca, Framework.SMSC, dropped), dropped);
        addComponents(facts, mca, Framework.SSHMEM, firstKept(mca, Framework.SSHMEM, dropped), dropped);
        mca.allSettings().stream()
                .filter(setting -> !setting.isDefault())
                .forEach(setting -> facts.add(new Fact("setting", setting.key() + " = " + setting.value())));
        VARIABLES.stream()
                .filter(name -> System.getenv(name) != null)
                .forEach(name -> facts.add(new Fact("variable", name + "=" + System.getenv(name))));
        return facts;
    }

    private static Set<String> firstKept(Mca mca, Framework<?> framework, Map<String, String> dropped) {
        return mca.candidates(framework).stream()
                .map(Candidate::name)
                .filter(name -> !dropped.containsKey(framework.name() + "." + name))
                .limit(1)
                .collect(Collectors.toSet());
    }

    /** Only what the job has tried is probed, since a probe may load a library. */
    private static void addComponents(
            List<Fact> facts, Mca mca, Framework<?> framework, Set<String> inUse, Map<String, String> dropped) {
        for (Candidate<?> candidate : mca.candidates(framework)) {
            String reason = dropped.get(framework.name() + "." + candidate.name());
            String text;
            if (inUse.contains(candidate.name())) {
                text = "IN USE: " + candidate.probe().detail();
            } else if (reason == null) {
                text = "not needed";
            } else {
                text = "not used: "
                        + (candidate.probe().usable()
                                ? reason
                                : candidate.probe().detail());
            }
            facts.add(new Fact(framework.name() + " " + candidate.name(), text));
        }
        mca.passedOver(framework)
                .forEach((name, reason) -> facts.add(new Fact(framework.name() + " " + name, "not used: " + reason)));
    }

    private static String limits() {
        try {
            List<String> limits = Files.readAllLines(Path.of("/proc/self/limits"));
            String locked = softLimit(limits, "Max locked memory");
            return "locked memory " + (locked.matches("\\d+") ? size(Long.parseLong(locked)) : locked) + ", /dev/shm "
                    + size(Path.of("/dev/shm").toFile().getTotalSpace()) + ", open files "
                    + softLimit(limits, "Max open files");
        } catch (IOException _) {
            return "unknown, as this system has no /proc/self/limits";
        }
    }

    private static String softLimit(List<String> limits, String name) {
        return limits.stream()
                .filter(line -> line.startsWith(name))
                .map(line -> line.substring(name.length()).strip().split(" ", 2)[0])
                .findFirst()
                .orElse("unknown");
    }

    private static String size(long bytes) {
        return bytes >= 10L << 30
                ? (bytes >> 30) + " GiB"
                : bytes >= 1 << 20 ? (bytes >> 20) + " MiB" : (bytes >> 10) + " KiB";
    }
}
