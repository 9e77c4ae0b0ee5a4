package io.jshmem.bench.loops;

import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.Team;

/** Times a job's first round trips of 16 B and all-reduces of 128 B, with no warm-up. Its twin is {@code peer/turns.c}. */
public final class FirstTurns {
    private FirstTurns() {}

    public static void main(String[] args) {
        long count = Long.parseLong(args[0]);
        Shmem.run(shmem -> {
            int me = shmem.myPe();
            Team world = shmem.world();
            Mailbox<double[]> mailbox = world.newMailbox(double[].class);
            double[] ball = new double[2];
            double[] sums = new double[16];
            double answer = 0;
            shmem.barrierAll();

            long start = System.nanoTime();
            for (long turn = 0; turn < count; turn++) {
                if (me == 0) {
                    mailbox.send(1, ball, 0, 2);
                    mailbox.receive(1, ball, 0);
                } else if (me == 1) {
                    mailbox.receive(0, ball, 0);
                    ball[1]++;
                    mailbox.send(0, ball, 0, 2);
                }
                sums[15] = ball[1];
                world.allReduce(Op.SUM, sums);
                answer += sums[15];
            }
            long millis = (System.nanoTime() - start) / 1_000_000;

            if (me == 0) IO.println(count + " turns in " + millis + " ms\nVerified: " + (long) answer);
        });
    }
}
