package io.jshmem.bench;

import io.jshmem.Mailbox;
import io.jshmem.Op;
import io.jshmem.Service;
import io.jshmem.Shmem;
import io.jshmem.SymmetricDoubles;
import io.jshmem.SymmetricLongs;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** The twins of {@code peer/batched.c}: its random updates and reads, written one at a time as a user would. */
abstract class Many extends Kernel {
    static final int TABLE = 1 << 20;

    Many(Shmem shmem) {
        super(shmem);
    }

    @Override
    final long shortestRun() {
        return 1 << 16;
    }

    static long next(long z) {
        z ^= z << 13;
        z ^= z >>> 7;
        return z ^ (z << 17);
    }

    static int index(long z) {
        return (int) z & (TABLE - 1);
    }

    final int owner(long z) {
        return (int) (((z >>> 32) * pes) >>> 32);
    }

    final long seed() {
        return 0x9E3779B97F4A7C15L * (me + 1);
    }

    final boolean holdsTheWordsAskedFor(long[] results, long last) {
        long z = seed();
        for (int i = 0; i < Math.min(results.length, last); i++) {
            z = next(z);
            if (results[i] != (long) owner(z) * TABLE + index(z)) {
                return false;
            }
        }
        return true;
    }

    final boolean addsUp(long mine, long total) {
        return shmem.world().allReduce(Op.SUM, mine) == total * pes;
    }

    /** Two other mailboxes are kept busy through warm-up too, so that the JIT cannot take this one for the only one. */
    static final class Mail extends Many {
        record Update(long index) {}

        record Edge(int from, int to, float weight) {}

        record Word(String text) {}

        private static final int OTHERS_FIRST = 200_000;

        private final long[] table = new long[TABLE];
        private final Mailbox<Update> updates = shmem.world().newMailbox(Update.class);
        private final Mailbox<Edge> edges = shmem.world().newMailbox(Edge.class);
        private final Mailbox<Word> words = shmem.world().newMailbox(Word.class);
        private long othersSent;
        private long othersHandled;

        Mail(Shmem shmem) {
            super(shmem);
            updates.onReceive((_, update) -> table[(int) update.index()]++);
            edges.onReceive((_, edge) -> othersHandled += edge.to() - edge.from());
            words.onReceive((_, word) -> othersHandled += word.text().length());
            useOthers(OTHERS_FIRST);
        }

        @Override
        void run(long n) {
            long z = seed();
            for (long i = 0; i < n; i++) {
                z = next(z);
                updates.send(owner(z), new Update(index(z)));
            }
            updates.drain();
            useOthers(pes);
        }

        @Override
        boolean isCorrect(long total, long last) {
            List.of(updates, edges, words).forEach(Mailbox::destroy);
            boolean others = addsUp(othersHandled, othersSent);
            return addsUp(Arrays.stream(table).sum(), total) && others;
        }

        private void useOthers(int each) {
            for (int i = 0; i < each; i++) {
                edges.send(i % pes, new Edge(i, i + 1, 0.5f));
                words.send(i % pes, new Word("w"));
            }
            othersSent += 2L * each;
            edges.poll();
            words.poll();
        }
    }

    static final class AddLongs extends Many {
        private final SymmetricLongs table = longs(TABLE);

        AddLongs(Shmem shmem) {
            super(shmem);
        }

        @Override
        void run(long n) {
            long z = seed();
            for (long i = 0; i < n; i++) {
                z = next(z);
                table.on(owner(z)).add(index(z), 1);
            }
            shmem.barrierAll();
        }

        @Override
        boolean isCorrect(long total, long last) {
            return addsUp(Arrays.stream(table.toArray()).sum(), total);
        }
    }

    static final class AddDoubles extends Many {
        private final SymmetricDoubles table = destination((long) TABLE * Double.BYTES);

        AddDoubles(Shmem shmem) {
            super(shmem);
        }

        @Override
        void run(long n) {
            long z = seed();
            for (long i = 0; i < n; i++) {
                z = next(z);
                table.on(owner(z)).add(index(z), 1);
            }
            shmem.barrierAll();
        }

        @Override
        boolean isCorrect(long total, long last) {
            return addsUp((long) Arrays.stream(table.toArray()).sum(), total);
        }
    }

    static final class Gather extends Many {
        private static final int RESULTS = 1 << 23;

        private final SymmetricLongs table = longs(TABLE);
        private final long[] results = new long[RESULTS];

        Gather(Shmem shmem) {
            super(shmem);
            table.copyFrom(
                    0, LongStream.range((long) me * TABLE, (me + 1L) * TABLE).toArray());
        }

        @Override
        void run(long n) {
            for (long done = 0; done < n; done += RESULTS) {
                long z = seed();
                for (int i = 0; i < Math.min(RESULTS, n - done); i++) {
                    z = next(z);
                    table.on(owner(z)).getNbi(index(z), results, i, 1);
                }
                shmem.quiet();
            }
            shmem.barrierAll();
        }

        @Override
        boolean isCorrect(long total, long last) {
            return holdsTheWordsAskedFor(results, last);
        }
    }

    /** The gather again, from a table in the Java heap, by buffered calls. */
    static final class Calls extends Many {
        private static final int RESULTS = 1 << 23;

        private final long[] table =
                LongStream.range((long) me * TABLE, (me + 1L) * TABLE).toArray();
        private final long[] results = new long[RESULTS];
        private final Service<Integer, Long> words =
                shmem.world().newService(Integer.class, Long.class, (_, index) -> table[index]);

        Calls(Shmem shmem) {
            super(shmem);
        }

        @Override
        void run(long n) {
            for (long done = 0; done < n; done += RESULTS) {
                long z = seed();
                for (int i = 0; i < Math.min(RESULTS, n - done); i++) {
                    int slot = i;
                    z = next(z);
                    words.call(owner(z), index(z), word -> results[slot] = word);
                }
                words.drain();
            }
        }

        @Override
        boolean isCorrect(long total, long last) {
            words.destroy();
            return holdsTheWordsAskedFor(results, last);
        }
    }
}
