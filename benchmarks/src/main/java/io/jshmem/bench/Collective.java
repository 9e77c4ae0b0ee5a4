package io.jshmem.bench;

import io.jshmem.GlobalLock;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricBytes;
import io.jshmem.SymmetricDoubles;
import io.jshmem.SymmetricLongs;
import java.util.stream.IntStream;

/** Collectives, locks and allocation. */
final class Collective {
    /** Barriers and locks leave no result, so their checks use them this often to protect something. */
    private static final int CHECK_ROUNDS = 20;

    private Collective() {}

    static final class Barrier extends Kernel {
        Barrier(Shmem shmem) {
            super(shmem);
        }

        @Override
        void run(long n) {
            for (long i = 0; i < n; i++) {
                shmem.barrierAll();
            }
        }

        @Override
        boolean isCorrect(long total, long last) {
            SymmetricLongs arrived = longs(CHECK_ROUNDS);
            boolean correct = true;
            for (int round = 0; round < CHECK_ROUNDS; round++) {
                arrived.on(0).add(round, 1);
                run(1);
                correct &= arrived.on(0).atomicGet(round) == pes;
            }
            return correct;
        }
    }

    /** C needs a barrier after each broadcast. This API does not, but the work is to be the same. */
    static final class Broadcast extends Kernel {
        private final SymmetricDoubles source;
        private final SymmetricDoubles destination;

        Broadcast(Shmem shmem, long bytes) {
            super(shmem);
            source = source(bytes);
            destination = destination(bytes);
        }

        @Override
        void run(long n) {
            for (long i = 0; i < n; i++) {
                shmem.world().broadcast(destination, source, 0);
                shmem.barrierAll();
            }
        }

        @Override
        boolean isCorrect(long total, long last) {
            return holdsOnly(destination, sourceValue(0));
        }
    }

    /** Takes two destinations in turn, as C must, so that both touch as much memory. */
    abstract static class Alternating extends Kernel {
        final SymmetricDoubles source;
        final SymmetricDoubles even;
        final SymmetricDoubles odd;

        Alternating(Shmem shmem, long bytes) {
            super(shmem);
            source = source(bytes);
            even = destination(bytes);
            odd = destination(bytes);
        }

        abstract boolean holdsResult(SymmetricDoubles destination);

        @Override
        final boolean isCorrect(long total, long last) {
            return holdsResult(even) && holdsResult(odd);
        }
    }

    static final class AllReduce extends Alternating {
        AllReduce(Shmem shmem, long bytes) {
            super(shmem, bytes);
        }

        @Override
        void run(long n) {
            for (long i = 0; i < n; i++) {
                shmem.world().allReduce(Op.SUM, i % 2 == 0 ? even : odd, source);
            }
        }

        @Override
        boolean holdsResult(SymmetricDoubles destination) {
            return holdsOnly(
                    destination,
                    IntStream.range(0, pes).mapToDouble(Kernel::sourceValue).sum());
        }
    }

    static final class AllToAll extends Alternating {
        AllToAll(Shmem shmem, long bytesPerPe) {
            super(shmem, bytesPerPe * shmem.nPes());
        }

        @Override
        void run(long n) {
            for (long i = 0; i < n; i++) {
                shmem.world().allToAll(i % 2 == 0 ? even : odd, source);
            }
        }

        @Override
        boolean holdsResult(SymmetricDoubles destination) {
            long block = destination.length() / pes;
            return IntStream.range(0, pes)
                    .allMatch(pe -> holdsOnly(destination.slice(pe * block, block), sourceValue(pe)));
        }
    }

    static class Lock extends Kernel {
        private final GlobalLock lock = shmem.newLock();

        Lock(Shmem shmem) {
            super(shmem);
        }

        @Override
        void run(long n) {
            for (long i = 0; i < n; i++) {
                lock.lock();
                lock.unlock();
            }
        }

        @Override
        final boolean isCorrect(long total, long last) {
            SymmetricLongs counter = word();
            for (int round = 0; round < CHECK_ROUNDS; round++) {
                lock.lock();
                counter.on(0).put(0, counter.on(0).get(0) + 1);
                lock.unlock();
            }
            shmem.barrierAll();
            return counter.on(0).get(0) == (long) CHECK_ROUNDS * pes;
        }

        @Override
        final void free() {
            lock.free();
            super.free();
        }
    }

    /** The PEs share the iterations. */
    static final class ContendedLock extends Lock {
        ContendedLock(Shmem shmem) {
            super(shmem);
        }

        @Override
        void run(long n) {
            super.run(Math.ceilDiv(n, pes));
            shmem.barrierAll();
        }
    }

    /** Unlike {@code shmem_malloc}, this also zeroes the array. */
    static final class AllocateFree extends Kernel {
        private final long bytes;
        private long allocated;

        AllocateFree(Shmem shmem, long bytes) {
            super(shmem);
            this.bytes = bytes;
        }

        @Override
        void run(long n) {
            for (long i = 0; i < n; i++) {
                SymmetricBytes array = shmem.allocateBytes(bytes);
                allocated += array.length();
                array.free();
            }
        }

        @Override
        boolean isCorrect(long total, long last) {
            return allocated == total * bytes;
        }
    }
}
