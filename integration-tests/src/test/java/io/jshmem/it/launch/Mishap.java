package io.jshmem.it.launch;

import io.jshmem.Cmp;
import io.jshmem.GlobalLock;
import io.jshmem.Op;
import io.jshmem.PeerFailedException;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A program whose PE 1 fails in a given way, while its peers are in a given place. */
final class Mishap {
    static final int VICTIM = 1;

    /** Static, so that the heap stays full while the error unwinds. */
    private static final List<long[]> HOARD = new ArrayList<>();

    enum Fault {
        THROWS,
        EXITS,
        RUNS_OUT_OF_HEAP,
        RETURNS,
        IS_KILLED
    }

    enum Place {
        START_UP,
        BARRIER,
        LARGE_COLLECTIVE,
        WAIT,
        LOCK
    }

    private Mishap() {}

    static void main(String[] args) throws Exception {
        Fault fault = Fault.valueOf(args[0]);
        Place place = Place.valueOf(args[1]);
        int pe = Scenes.introduce();
        if (pe == VICTIM && place == Place.START_UP) {
            strike(fault);
            return;
        }
        try {
            Shmem shmem = Shmem.init();
            Runnable blocked = prepare(shmem, place);
            if (pe != VICTIM) {
                blocked.run();
            } else if (place == Place.LARGE_COLLECTIVE && (fault == Fault.EXITS || fault == Fault.IS_KILLED)) {
                // These two can hit a PE in the middle of a collective.
                Thread.ofPlatform().daemon().start(blocked);
                strikeSoon(fault);
            } else {
                strikeSoon(fault);
            }
        } catch (PeerFailedException e) {
            IO.println("PE " + pe + " saw the failure of PE " + e.pe());
            throw e;
        }
    }

    /** Returns what blocks without the victim. */
    private static Runnable prepare(Shmem shmem, Place place) {
        SymmetricLongs data = shmem.allocateLongs(1 << 19);
        GlobalLock lock = shmem.newLock();
        if (shmem.myPe() == VICTIM && place == Place.LOCK) {
            lock.lock();
        }
        shmem.barrierAll();
        return switch (place) {
            case START_UP, BARRIER -> shmem::barrierAll;
            case WAIT -> () -> data.waitUntil(0, Cmp.EQ, 1);
            case LOCK -> lock::lock;
            case LARGE_COLLECTIVE ->
                () -> {
                    for (int i = 0; i < 100_000; i++) {
                        shmem.world().allReduce(Op.SUM, data, data);
                    }
                };
        };
    }

    private static void strikeSoon(Fault fault) throws IOException, InterruptedException {
        Thread.sleep(30);
        strike(fault);
    }

    private static void strike(Fault fault) throws IOException, InterruptedException {
        switch (fault) {
            case THROWS -> throw new IOException("the victim's own mistake");
            case EXITS -> System.exit(3);
            case RUNS_OUT_OF_HEAP -> {
                for (int i = 0; i < 1_000_000; i++) {
                    HOARD.add(new long[128]);
                }
            }
            case RETURNS -> {}
            case IS_KILLED ->
                new ProcessBuilder("sh", "-c", "kill -KILL $PPID").start().waitFor();
        }
    }
}
