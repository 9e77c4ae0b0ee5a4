package org.example.app;

import io.jshmem.Program;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;

/** Runs as the number of threads in its argument, or else in the launcher's job. */
public final class Sum {
    private Sum() {}

    /** Every PE adds its number, counted from 1, to a counter on PE 0. */
    static long total(Shmem shmem) {
        SymmetricLongs counter = shmem.allocateLongs(1);
        counter.on(0).add(0, shmem.myPe() + 1);
        shmem.barrierAll();
        return counter.on(0).get(0);
    }

    public static void main(String[] args) {
        Program program = shmem -> {
            long total = total(shmem);
            if (shmem.myPe() == 0) {
                IO.println("sum " + total);
            }
        };
        if (args.length > 0) {
            Shmem.runThreads(Integer.parseInt(args[0]), program);
        } else {
            Shmem.run(program);
        }
    }
}
