package io.jshmem.it.pmi;

import io.jshmem.Shmem;
import java.nio.file.Files;
import java.nio.file.Path;

/** Compiled code meets null as a SIGSEGV, which kills the JVM if a library has taken that signal. */
public final class NullChecks {
    static final int NULLS = 200;

    /** Enough for the loop to be compiled before it sees its first null. */
    private static final int CALLS_A_NULL = 200_000;

    private static final int[][] CELLS = new int[64][];

    private NullChecks() {}

    public static void main(String[] args) {
        Shmem.run(_ -> {
            int caught = 0;
            for (int i = 1; i <= NULLS * CALLS_A_NULL; i++) {
                CELLS[i % CELLS.length] = i % CALLS_A_NULL == 0 ? null : new int[1];
                try {
                    touch(i % CELLS.length);
                } catch (NullPointerException e) {
                    caught++;
                }
            }
            boolean loaded = Files.readString(Path.of("/proc/self/maps")).contains("libpmix");
            System.out.println("libpmix loaded: " + loaded + ", caught: " + caught);
        });
    }

    private static void touch(int cell) {
        CELLS[cell][0]++;
    }
}
