package io.jshmem.bench.loops;

import io.jshmem.Cmp;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;

/** Times a job's first barriers, all-reduces or round trips, with no warm-up. Its twin is {@code peer/cold.c}. */
public final class FirstCalls {
    private FirstCalls() {}

    public static void main(String[] args) {
        String call = args[0];
        long count = Long.parseLong(args[1]);
        Shmem.run(shmem -> {
            int me = shmem.myPe();
            SymmetricLongs flag = shmem.allocateLongs(1);
            long answer = 0;
            shmem.barrierAll();

            long start = System.nanoTime();
            if (call.equals("barrier")) {
                for (; answer < count; answer++) shmem.barrierAll();
            } else if (call.equals("allreduce")) {
                for (long i = 0; i < count; i++) answer += shmem.world().allReduce(Op.SUM, i);
            } else if (me < 2) {
                while (answer < count) {
                    answer++;
                    if (me == 0) flag.on(1).put(0, answer);
                    flag.waitUntil(0, Cmp.EQ, answer);
                    if (me == 1) flag.on(0).put(0, answer);
                }
            }
            long millis = (System.nanoTime() - start) / 1_000_000;

            if (me == 0) IO.println(count + " times " + call + " in " + millis + " ms\nVerified: " + answer);
        });
    }
}
