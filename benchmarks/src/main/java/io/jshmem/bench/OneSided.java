package io.jshmem.bench;

import io.jshmem.Cmp;
import io.jshmem.Op;
import io.jshmem.Shmem;
import io.jshmem.SymmetricDoubles;
import io.jshmem.SymmetricLongs;

/** Puts, gets and atomics. As in C, every operation names its target anew. */
final class OneSided {
    private static final int TARGET = 1;

    private OneSided() {}

    /** An iteration is a one-way trip. */
    static final class PingPong extends Kernel {
        private final SymmetricLongs flag = word();
        private long sequence;

        PingPong(Shmem shmem) {
            super(shmem);
        }

        @Override
        void run(long n) {
            long roundTrips = me <= TARGET ? n / 2 : 0;
            for (long i = 0; i < roundTrips; i++) {
                long next = ++sequence;
                if (me == 0) {
                    flag.on(TARGET).put(0, next);
                }
                flag.waitUntil(0, Cmp.EQ, next);
                if (me == TARGET) {
                    flag.on(0).put(0, next);
                }
            }
        }

        @Override
        boolean isCorrect(long total, long last) {
            return me > TARGET || flag.get(0) == total / 2;
        }
    }

    static final class PutQuiet extends Kernel {
        private final SymmetricLongs word = word();

        PutQuiet(Shmem shmem) {
            super(shmem);
        }

        @Override
        void run(long n) {
            for (long i = 0; i < n; i++) {
                word.on(TARGET).put(0, i);
                shmem.quiet();
            }
        }

        @Override
        boolean isCorrect(long total, long last) {
            return word.get(0) == (me == TARGET ? last - 1 : 0);
        }
    }

    /** A remote get acquires, so the JIT may not hoist it out of the loop. */
    static final class Get extends Kernel {
        private final SymmetricLongs word = word();
        private long fetched;

        Get(Shmem shmem) {
            super(shmem);
            word.set(0, 1 + me);
        }

        @Override
        void run(long n) {
            long sum = 0;
            for (long i = 0; i < n; i++) {
                sum += word.on(TARGET).get(0);
            }
            fetched += sum;
        }

        @Override
        boolean isCorrect(long total, long last) {
            return me != 0 || fetched == total * (1 + TARGET);
        }
    }

    /** A loop that counts the target's word up, and adds up the old values. */
    abstract static class Counting extends Kernel {
        final SymmetricLongs word = word();
        long fetched;

        Counting(Shmem shmem) {
            super(shmem);
        }

        @Override
        final boolean isCorrect(long total, long last) {
            return word.get(0) == (me == TARGET ? total : 0) && (me != 0 || fetched == sumBelow(total));
        }
    }

    static final class FetchAdd extends Counting {
        FetchAdd(Shmem shmem) {
            super(shmem);
        }

        @Override
        void run(long n) {
            long sum = 0;
            for (long i = 0; i < n; i++) {
                sum += word.on(TARGET).fetchAdd(0, 1);
            }
            fetched += sum;
        }
    }

    static final class CompareSwap extends Counting {
        CompareSwap(Shmem shmem) {
            super(shmem);
        }

        @Override
        void run(long n) {
            long first = word.on(TARGET).atomicGet(0); // so that every swap succeeds
            long sum = 0;
            for (long i = 0; i < n; i++) {
                sum += word.on(TARGET).compareSwap(0, first + i, first + i + 1);
            }
            fetched += sum;
        }
    }

    static final class PutRate extends Kernel {
        private static final int WINDOW = 256;
        private final SymmetricLongs slots = longs(WINDOW);

        PutRate(Shmem shmem) {
            super(shmem);
        }

        @Override
        void run(long n) {
            for (long i = 0; i < n; i++) {
                slots.on(TARGET).put(i % WINDOW, i);
                if (i % WINDOW == WINDOW - 1) {
                    shmem.quiet();
                }
            }
            shmem.quiet();
        }

        @Override
        boolean isCorrect(long total, long last) {
            for (long i = Math.max(0, last - WINDOW); me == TARGET && i < last; i++) {
                if (slots.get(i % WINDOW) != i) {
                    return false;
                }
            }
            return true;
        }
    }

    /** Every PE updates every PE's table. */
    static final class RandomXor extends Kernel {
        private static final long WORDS = (64 << 20) / Long.BYTES;
        private static final int BATCH = 1024;
        private final SymmetricLongs table = longs(WORDS);
        private long random = seed();

        RandomXor(Shmem shmem) {
            super(shmem);
        }

        @Override
        void run(long n) {
            long x = random;
            for (long i = 0; i < n; i++) {
                x = next(x);
                table.on((int) (((x >>> 32) * pes) >>> 32)).xor(x & (WORDS - 1), x);
                if (i % BATCH == BATCH - 1) {
                    shmem.quiet();
                }
            }
            random = x;
            shmem.barrierAll();
        }

        /** All tables together must cancel all streams together, so one lost update shows. */
        @Override
        boolean isCorrect(long total, long last) {
            long balance = 0;
            long x = seed();
            for (long i = 0; i < total; i++) {
                x = next(x);
                balance ^= x;
            }
            for (long i = 0; i < WORDS; i++) {
                balance ^= table.get(i);
            }
            return shmem.world().allReduce(Op.XOR, balance) == 0;
        }

        private long seed() {
            return 0x9E3779B97F4A7C15L * (me + 1);
        }

        private static long next(long x) {
            x ^= x << 13;
            x ^= x >>> 7;
            return x ^ (x << 17);
        }
    }

    static final class PutBandwidth extends Kernel {
        private static final int BATCH = 64;
        private final SymmetricDoubles source;
        private final SymmetricDoubles destination;

        PutBandwidth(Shmem shmem, long bytes) {
            super(shmem);
            source = source(bytes);
            destination = destination(bytes);
        }

        @Override
        void run(long n) {
            for (long i = 0; i < n; i++) {
                destination.on(TARGET).putNbi(0, source);
                if (i % BATCH == BATCH - 1) {
                    shmem.quiet();
                }
            }
            shmem.quiet();
        }

        @Override
        boolean isCorrect(long total, long last) {
            return me != TARGET || holdsOnly(destination, sourceValue(0));
        }
    }
}
