package io.jshmem.bench;

import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricDoubles;
import io.jshmem.Team;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The twins of {@code peer/collectives.c}, for results of a given size. */
abstract class Sized extends Kernel {
    final Team world;
    final SymmetricDoubles source;
    final SymmetricDoubles result;
    final long each;

    Sized(Shmem shmem, long bytes) {
        super(shmem);
        world = shmem.world();
        source = source(bytes);
        result = destination(bytes);
        each = source.length() / pes;
    }

    final boolean holdsEachPesBlock() {
        return IntStream.range(0, pes).allMatch(pe -> holdsOnly(result.slice(pe * each, each), sourceValue(pe)));
    }

    static final class AllReduce extends Sized {
        AllReduce(Shmem shmem, long bytes) {
            super(shmem, bytes);
        }

        @Override
        void run(long n) {
            for (long turn = 0; turn < n; turn++) {
                world.allReduce(Op.SUM, result, source);
            }
        }

        @Override
        boolean isCorrect(long total, long last) {
            return holdsOnly(result, pes * (pes + 1) / 2.0);
        }
    }

    /** In place, and the root goes round. */
    static final class Broadcast extends Sized {
        Broadcast(Shmem shmem, long bytes) {
            super(shmem, bytes);
        }

        @Override
        void run(long n) {
            for (int turn = 0; turn < n; turn++) {
                world.broadcast(source, source, turn % pes);
            }
        }

        @Override
        boolean isCorrect(long total, long last) {
            return holdsOnly(source, sourceValue(0));
        }
    }

    static final class AllToAll extends Sized {
        AllToAll(Shmem shmem, long bytes) {
            super(shmem, bytes);
        }

        @Override
        void run(long n) {
            SymmetricDoubles to = result.slice(0, each * pes);
            SymmetricDoubles from = source.slice(0, each * pes);
            for (long turn = 0; turn < n; turn++) {
                world.allToAll(to, from);
            }
        }

        @Override
        boolean isCorrect(long total, long last) {
            return holdsEachPesBlock();
        }
    }

    static final class Collect extends Sized {
        Collect(Shmem shmem, long bytes) {
            super(shmem, bytes);
        }

        @Override
        void run(long n) {
            SymmetricDoubles part = source.slice(0, each);
            for (long turn = 0; turn < n; turn++) {
                world.collect(result, part);
            }
        }

        @Override
        boolean isCorrect(long total, long last) {
            return holdsEachPesBlock();
        }
    }

    /** One message an iteration, from PE 0 to 1 or back. */
    static final class PingPong extends Sized {
        private final Mailbox<double[]> mailbox = world.newMailbox(double[].class);
        private final double[] message = source.toArray();
        private double[] received = {};

        PingPong(Shmem shmem, long bytes) {
            super(shmem, bytes);
        }

        @Override
        void run(long n) {
            for (long turn = 0; turn < n && me < 2; turn++) {
                if (me == turn % 2) {
                    mailbox.send(1 - me, message);
                } else {
                    received = mailbox.receive(1 - me);
                }
            }
            mailbox.flush();
        }

        @Override
        boolean isCorrect(long total, long last) {
            mailbox.destroy();
            return me >= 2
                    || (received.length == message.length
                            && Arrays.stream(received).allMatch(value -> value == sourceValue(1 - me)));
        }
    }
}
