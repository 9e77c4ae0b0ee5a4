package io.jshmem.it.network;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.Op;
import io.jshmem.RemoteInts;
import io.jshmem.RemoteLongs;
import io.jshmem.Shmem;
import io.jshmem.SymmetricInts;
import io.jshmem.SymmetricLongs;

/** For a job in which shared memory and a network reach the same words. */
public final class MixedCases {
    private static final int REMOTE_ROUNDS = 1_000;

    private MixedCases() {}

    /** Those on PE 0's node go on until the others are through, so that the two paths really overlap. */
    @SuppressWarnings("ThreadPriorityCheck") // The yield only shortens the test on few cores.
    static void neighboursAndRemotePesAddToOneWord(Shmem shmem) {
        SymmetricLongs longs = shmem.allocateLongs(2);
        SymmetricInts ints = shmem.allocateInts(1);
        RemoteLongs wide = longs.on(0);
        RemoteInts narrow = ints.on(0);
        boolean near = shmem.world().translate(0, shmem.shared()) >= 0;
        long far = shmem.world().allReduce(Op.SUM, near ? 0L : 1L);
        assertThat(far).isBetween(1L, shmem.nPes() - 2L);

        long rounds = 0;
        for (; near ? wide.atomicGet(1) < far : rounds < REMOTE_ROUNDS; rounds++) {
            wide.add(0, 2);
            wide.fetchAdd(0, 1);
            narrow.add(0, 1);
            if (near && rounds % 256 == 0) {
                Thread.yield();
            }
        }
        if (!near) {
            wide.add(1, 1);
        }
        shmem.barrierAll();

        long total = shmem.world().allReduce(Op.SUM, rounds);
        assertThat(wide.get(0)).isEqualTo(3 * total);
        assertThat(narrow.get(0)).isEqualTo((int) total);
        ints.free();
        longs.free();
    }
}
