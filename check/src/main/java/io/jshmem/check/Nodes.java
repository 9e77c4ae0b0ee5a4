package io.jshmem.check;

import io.jshmem.Shmem;
import io.jshmem.os.HostName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Where the PEs run. PEs that share memory are one node, and the lowest of them is its leader. */
final class Nodes {
    private static final int MOST_VARIANTS = 4;
    private static final int MOST_NAMES = 3;

    private final List<Integer> leaderOf;

    /** On PE 0 alone. */
    private final List<Member> members;

    /** Only a leader has facts. */
    record Member(String host, List<Fact> facts) {}

    Nodes(List<Integer> leaderOf, List<Member> members) {
        this.leaderOf = leaderOf;
        this.members = members;
    }

    static Nodes gather(Shmem shmem, List<Fact> facts) {
        return new Nodes(
                shmem.world().values(Integer.class).allGather(shmem.shared().translate(0, shmem.world())),
                shmem.world().values(Member.class).gather(new Member(HostName.get(), facts), 0));
    }

    int[] leaders() {
        return IntStream.range(0, leaderOf.size())
                .filter(pe -> leaderOf.get(pe) == pe)
                .toArray();
    }

    /** All PEs, with those of each node together. */
    int[] byNode() {
        return IntStream.range(0, leaderOf.size())
                .boxed()
                .sorted(Comparator.comparing(leaderOf::get))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    String nameOfPe(int pe) {
        return members.get(pe).host() + " (PE " + pe + ")";
    }

    /** A fact that all nodes share takes one line. The others say whose they are, the rarest first. */
    List<String> describe() {
        record Variant(Fact fact, List<Integer> nodes) {}
        Map<String, Map<String, Variant>> byTopic = new LinkedHashMap<>();
        int[] leaders = members.isEmpty() ? new int[0] : leaders();
        for (int leader : leaders) {
            for (Fact fact : members.get(leader).facts()) {
                byTopic.computeIfAbsent(fact.topic(), _ -> new LinkedHashMap<>())
                        .computeIfAbsent(fact.likeness(), _ -> new Variant(fact, new ArrayList<>()))
                        .nodes()
                        .add(leader);
            }
        }
        List<String> lines = new ArrayList<>();
        byTopic.forEach((topic, variants) -> {
            List<Variant> partial = new ArrayList<>();
            for (Variant variant : variants.values()) {
                if (variant.nodes().size() == leaders.length) {
                    lines.add(variant.fact().line(""));
                } else {
                    partial.add(variant);
                }
            }
            partial.stream()
                    .sorted(Comparator.comparingInt(variant -> variant.nodes().size()))
                    .limit(MOST_VARIANTS)
                    .forEach(variant -> lines.add(variant.fact().line("  [" + names(variant.nodes()) + "]")));
            if (partial.size() > MOST_VARIANTS) {
                lines.add(new Fact(topic, "and " + (partial.size() - MOST_VARIANTS) + " more variants").line(""));
            }
        });
        return lines;
    }

    private String names(List<Integer> pes) {
        return pes.stream().limit(MOST_NAMES).map(this::nameOfPe).collect(Collectors.joining(", "))
                + (pes.size() > MOST_NAMES ? " and " + (pes.size() - MOST_NAMES) + " more" : "");
    }
}
