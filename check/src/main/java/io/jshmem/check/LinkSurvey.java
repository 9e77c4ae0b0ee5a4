package io.jshmem.check;

import io.jshmem.Shmem;
import io.jshmem.SymmetricBytes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Measures links between the nodes' leaders, or between two PEs of a lone node. In a round all nodes pair up and measure
 * at once, so there are never more than {@link #MOST_ROUNDS}. Up to 8 nodes, all pairs meet.
 */
final class LinkSurvey {
    static final int MOST_ROUNDS = 7;
    private static final int BYTES = 4 << 20;

    private final Shmem shmem;
    private final Watchdog watchdog;
    private final int[] ends;
    private final long nanosForEach;

    record Measured(List<Link> links) {}

    LinkSurvey(Shmem shmem, Nodes nodes, Watchdog watchdog, Duration duration) {
        this.shmem = shmem;
        this.watchdog = watchdog;
        int[] leaders = nodes.leaders();
        ends = leaders.length == 1 && shmem.nPes() > 1 ? new int[] {0, 1} : leaders;
        nanosForEach = Math.min(duration.toNanos() / 5, watchdog.limit().toNanos() / 16);
    }

    /** The rounds of the tournament that are played. They are spread out, so that a node meets far ones too. */
    static int[] rounds(int nodes) {
        int all = Pairing.tournamentRounds(nodes);
        int[] played = new int[Math.min(all, MOST_ROUNDS)];
        Arrays.setAll(played, i -> (int) ((long) i * all / played.length));
        return played;
    }

    /** All links on PE 0, and none elsewhere. */
    List<Link> measure() {
        watchdog.begin("measuring links", List.of());
        SymmetricBytes block = shmem.allocateBytes(BYTES);
        SymmetricBytes source = shmem.allocateBytes(BYTES);
        int me = shmem.myPe();
        int place = Arrays.binarySearch(ends, me);
        List<Link> mine = new ArrayList<>();
        for (int round : rounds(ends.length)) {
            int partner = place < 0 ? me : ends[Pairing.inTournament(place, ends.length, round)];
            for (boolean myTurn : new boolean[] {me < partner, me > partner}) {
                watchdog.begin("measuring links", List.of());
                if (myTurn) {
                    watchdog.accessing(partner, () -> mine.add(measure(partner, block, source)));
                }
                shmem.barrierAll();
            }
        }
        return shmem.world().values(Measured.class).gather(new Measured(mine), 0).stream()
                .flatMap(each -> each.links().stream())
                .toList();
    }

    private Link measure(int pe, SymmetricBytes block, SymmetricBytes source) {
        byte[] word = new byte[Long.BYTES];
        double get = bestNanos(16, () -> block.on(pe).get(0, word));
        double put = bestNanos(1, () -> {
            block.on(pe).put(0, source);
            shmem.quiet();
        });
        return new Link(shmem.myPe(), pe, get / 1e3, BYTES * 1e3 / put);
    }

    /** The best trial leaves out connecting, compiling and other work on the node. */
    private double bestNanos(int repeats, Runnable operation) {
        long begin = System.nanoTime();
        long best = Long.MAX_VALUE;
        for (int trials = 0; trials < 2 || System.nanoTime() - begin < nanosForEach; trials++) {
            long start = System.nanoTime();
            for (int i = 0; i < repeats; i++) {
                operation.run();
            }
            best = Math.min(best, System.nanoTime() - start);
        }
        return Math.max(best, 1) / (double) repeats;
    }
}
