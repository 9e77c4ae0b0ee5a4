package io.jshmem.bench.data;

import io.jshmem.Shmem;
import io.jshmem.Team;
import io.jshmem.data.DistributedMap;
import java.util.List;

/** Prints how long it takes, warm, to collect values in one key's list. */
public final class OneGroup {
    private record Group(List<Long> values) {}

    private OneGroup() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            collect(shmem.world(), 1_000_000);
            for (long count = 100_000; count <= 10_000_000; count *= 10) {
                long start = System.nanoTime();
                collect(shmem.world(), count);
                if (shmem.myPe() == 0) {
                    System.out.println(count + " values: " + (System.nanoTime() - start) / 1_000_000 + " ms");
                }
            }
        });
    }

    private static void collect(Team team, long count) {
        DistributedMap<String, Group> groups = DistributedMap.create(team, String.class, Group.class, (a, b) -> {
            a.values.addAll(b.values);
            return a;
        });
        for (long value = team.myPe(); value < count; value += team.nPes()) {
            groups.put("all", new Group(List.of(value)));
        }
        groups.drain();
        if (groups.owner("all") == team.myPe()
                && groups.local().get("all").values.size() != count) {
            throw new IllegalStateException("Values were lost");
        }
        groups.destroy();
    }
}
