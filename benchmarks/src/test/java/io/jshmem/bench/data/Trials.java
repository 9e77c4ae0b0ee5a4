package io.jshmem.bench.data;

import io.jshmem.Team;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Times a warm test as {@code peer/grids.c} does, and prints the line that {@code benchmarks/compare} reads. */
record Trials(Team team, List<String> prefixes) {
    private static final int TRIALS = 5;
    private static final double TRIAL_SECONDS = 0.02;
    private static final double WARM_UP_SECONDS = 1.5;

    boolean isChosen(String name) {
        return prefixes.isEmpty() || prefixes.stream().anyMatch(name::startsWith);
    }

    /** Collective. */
    void report(String name, Runnable test) {
        int turns = 1;
        for (double spent = 0; spent < WARM_UP_SECONDS; ) {
            double seconds = trial(test, turns);
            // Another job's turn may fall into one trial.
            spent += Math.min(seconds, WARM_UP_SECONDS / 3);
            turns *= seconds < TRIAL_SECONDS ? 2 : 1;
        }
        double[] nanos = new double[TRIALS];
        for (int i = 0; i < TRIALS; i++) {
            nanos[i] = trial(test, turns) * 1e9 / turns;
        }
        Arrays.sort(nanos);
        if (team.myPe() == 0) {
            IO.println(String.format(
                    Locale.ROOT, "%s %.3f ns # %.3f %.3f", name, nanos[TRIALS / 2], nanos[0], nanos[TRIALS - 1]));
        }
    }

    private double trial(Runnable test, int turns) {
        team.sync();
        long start = System.nanoTime();
        for (int turn = 0; turn < turns; turn++) {
            test.run();
        }
        team.sync();
        return team.broadcast((System.nanoTime() - start) / 1e9, 0);
    }
}
