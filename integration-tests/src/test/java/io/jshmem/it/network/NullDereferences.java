package io.jshmem.it.network;

import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;

/** Has compiled code take SIGSEGV, which a library must leave to the JVM. */
public final class NullDereferences {
    static final Object[] GARBAGE = new Object[256];

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            SymmetricLongs count = shmem.allocateLongs(1);
            int[][] arrays = {new int[1], null};
            int exceptions = 0;
            for (int i = 0; i < 2_000_000; i++) {
                GARBAGE[i % GARBAGE.length] = new byte[256];
                try {
                    count.set(0, first(arrays[i % 100 / 99]));
                } catch (NullPointerException _) {
                    exceptions++;
                }
                if (i % 100_000 == 0) {
                    shmem.world().allReduce(Op.SUM, 1L);
                }
            }
            System.out.println(exceptions + " exceptions");
        });
    }

    private static int first(int[] array) {
        return array[0];
    }
}
