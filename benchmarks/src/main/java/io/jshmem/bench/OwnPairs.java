package io.jshmem.bench;

import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricDoubles;
import io.jshmem.SymmetricLongs;
import io.jshmem.Team;
import java.util.Arrays;

/** Operations that have no twin in C, and are held against one of jshmem's own. */
final class OwnPairs {
    private OwnPairs() {}

    /** A put, or an accumulate, of 50,000 doubles and a quiet. */
    static final class Transfer extends Kernel {
        private static final int LENGTH = 50_000;

        private final SymmetricDoubles target = destination((long) LENGTH * Double.BYTES);
        private final SymmetricDoubles ones = source((long) LENGTH * Double.BYTES);
        private final boolean accumulates;

        Transfer(Shmem shmem, boolean accumulates) {
            super(shmem);
            this.accumulates = accumulates;
        }

        @Override
        void run(long n) {
            for (long i = 0; i < n; i++) {
                if (accumulates) {
                    target.on(pes - 1).accumulate(Op.SUM, 0, ones);
                } else {
                    target.on(pes - 1).put(0, ones);
                }
                shmem.quiet();
            }
        }

        @Override
        boolean isCorrect(long total, long last) {
            return me != pes - 1 || holdsOnly(target, accumulates ? (double) total : 1);
        }
    }

    /** An all-reduce of longs in place. They are zeros until the check, which keeps a sum from growing. */
    static final class Reduce extends Kernel {
        private final SymmetricLongs symmetric;
        private final long[] plain;
        private final Op op;
        private final boolean onJavaArray;

        Reduce(Shmem shmem, long bytes, Op op, boolean onJavaArray) {
            super(shmem);
            this.op = op;
            this.onJavaArray = onJavaArray;
            symmetric = longs(bytes / Long.BYTES);
            plain = symmetric.toArray();
        }

        @Override
        void run(long n) {
            Team world = shmem.world();
            for (long i = 0; i < n; i++) {
                if (onJavaArray) {
                    world.allReduce(op, plain);
                } else {
                    world.allReduce(op, symmetric, symmetric);
                }
            }
        }

        @Override
        boolean isCorrect(long total, long last) {
            Arrays.fill(plain, me + 1);
            symmetric.fill(me + 1);
            run(1);
            long expected = shmem.world().allReduce(op, me + 1);
            return Arrays.stream(onJavaArray ? plain : symmetric.toArray()).allMatch(value -> value == expected);
        }
    }
}
