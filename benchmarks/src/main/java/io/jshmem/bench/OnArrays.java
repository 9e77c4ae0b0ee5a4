package io.jshmem.bench;

import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.Team;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The twins of {@code peer/collectives.c} on Java arrays, for results of a given size. */
abstract class OnArrays extends Kernel {
    final Team world;
    final double[] source;
    final double[] result;
    final int each;

    OnArrays(Shmem shmem, long bytes) {
        super(shmem);
        world = shmem.world();
        each = (int) (bytes / Double.BYTES / pes);
        source = new double[each * pes];
        result = new double[each * pes];
        Arrays.fill(source, sourceValue(me));
    }

    final boolean holdsEachPesBlock() {
        return IntStream.range(0, result.length).allMatch(i -> result[i] == sourceValue(i / each));
    }

    final boolean sourceHoldsOnly(double value) {
        return Arrays.stream(source).allMatch(element -> element == value);
    }

    /** In place. The sums are zeros until the check, which keeps them from growing. */
    static final class AllReduce extends OnArrays {
        AllReduce(Shmem shmem, long bytes) {
            super(shmem, bytes);
        }

        @Override
        void run(long n) {
            for (long turn = 0; turn < n; turn++) {
                world.allReduce(Op.SUM, result);
            }
        }

        @Override
        boolean isCorrect(long total, long last) {
            world.allReduce(Op.SUM, source);
            return sourceHoldsOnly(pes * (pes + 1) / 2.0)
                    && Arrays.stream(result).sum() == 0;
        }
    }

    /** The root goes round. */
    static final class Broadcast extends OnArrays {
        Broadcast(Shmem shmem, long bytes) {
            super(shmem, bytes);
        }

        @Override
        void run(long n) {
            for (int turn = 0; turn < n; turn++) {
                world.broadcast(source, turn % pes);
            }
        }

        @Override
        boolean isCorrect(long total, long last) {
            return sourceHoldsOnly(sourceValue(0));
        }
    }

    static final class AllToAll extends OnArrays {
        AllToAll(Shmem shmem, long bytes) {
            super(shmem, bytes);
        }

        @Override
        void run(long n) {
            for (long turn = 0; turn < n; turn++) {
                world.allToAll(result, source);
            }
        }

        @Override
        boolean isCorrect(long total, long last) {
            return holdsEachPesBlock();
        }
    }

    static final class Collect extends OnArrays {
        private final double[] part = Arrays.copyOf(source, each);

        Collect(Shmem shmem, long bytes) {
            super(shmem, bytes);
        }

        @Override
        void run(long n) {
            for (long turn = 0; turn < n; turn++) {
                world.collect(result, part);
            }
        }

        @Override
        boolean isCorrect(long total, long last) {
            return holdsEachPesBlock();
        }
    }

    /** One message an iteration. Each PE sends what it has just received, so the bytes are always fresh. */
    static final class Echo extends OnArrays {
        private final Mailbox<double[]> mailbox = world.newMailbox(double[].class);

        Echo(Shmem shmem, long bytes) {
            super(shmem, bytes);
        }

        @Override
        void run(long n) {
            for (long turn = 0; turn < n && me < 2; turn++) {
                if (me == turn % 2) {
                    mailbox.send(1 - me, source, 0, source.length);
                } else {
                    mailbox.receive(1 - me, source, 0);
                }
            }
        }

        @Override
        boolean isCorrect(long total, long last) {
            mailbox.destroy();
            return me >= 2 || sourceHoldsOnly(sourceValue(0));
        }
    }
}
