package io.jshmem.runtime.local;

import io.jshmem.Cmp;
import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricDoubles;
import io.jshmem.SymmetricLongs;
import io.jshmem.Team;
import java.util.Collections;
import java.util.Locale;

/** The program from which the PEs' AOT cache is made: it does once what most programs do. */
final class TrainingRun {
    record Entry(long key, double value) {}

    private TrainingRun() {}

    static void main() {
        Shmem.run(shmem -> {
            int next = (shmem.myPe() + 1) % shmem.nPes();
            SymmetricLongs longs = shmem.allocateLongs(2);
            SymmetricDoubles doubles = shmem.allocateDoubles(1024);
            doubles.on(next).put(0, new double[] {1, 2});
            longs.on(next).put(0, 1);
            shmem.fence();
            longs.on(next).add(1, 1);
            longs.waitUntil(1, Cmp.EQ, 1);
            shmem.barrierAll();
            shmem.world().allReduce(Op.SUM, doubles, doubles);
            long sum = shmem.world().allReduce(Op.SUM, longs.on(next).get(0));
            System.out.printf(Locale.ROOT, "PE %d: %d, %.1f%n", shmem.myPe(), sum, doubles.get(0));
            IO.println("PE " + shmem.myPe() + " of " + shmem.nPes());
            longs.free();
            exchangeValues(shmem.world(), next);
        });
    }

    private static void exchangeValues(Team world, int next) {
        world.values(int[].class).allToAll(Collections.nCopies(world.nPes(), new int[100_000]));
        world.values(String.class).allGather("PE");
        Mailbox<Entry> entries = world.newMailbox(Entry.class);
        entries.onReceive((_, _) -> {});
        entries.send(next, new Entry(1, 2));
        entries.destroy();
    }
}
