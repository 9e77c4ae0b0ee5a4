package io.jshmem.bench;

import io.jshmem.Mailbox;
import io.jshmem.Service;
import io.jshmem.Shmem;
import java.util.Arrays;

/** Forms of mail that are held against a plainer one. */
final class MailPairs {
    private MailPairs() {}

    sealed interface Change {}

    record Add(long index) implements Change {}

    record AddMany(int index, int amount) implements Change {}

    record AddPair(int index, short first, short second) implements Change {}

    /** The histogram of {@link Many}, through a mailbox of one record. */
    static final class OneRecord extends Many {
        private final long[] table = new long[TABLE];
        private final Mailbox<Add> adds = shmem.world().newMailbox(Add.class);

        OneRecord(Shmem shmem) {
            super(shmem);
            adds.onReceive((_, add) -> table[(int) add.index()]++);
        }

        @Override
        void run(long n) {
            long z = seed();
            for (long i = 0; i < n; i++) {
                z = next(z);
                adds.send(owner(z), new Add(index(z)));
            }
            adds.drain();
        }

        @Override
        boolean isCorrect(long total, long last) {
            adds.destroy();
            return addsUp(Arrays.stream(table).sum(), total);
        }
    }

    /** The same through a mailbox of three records, which take turns. */
    static final class ThreeRecords extends Many {
        private final long[] table = new long[TABLE];
        private final Mailbox<Change> changes = shmem.world().newMailbox(Change.class);

        ThreeRecords(Shmem shmem) {
            super(shmem);
            changes.onReceive((_, change) -> {
                switch (change) {
                    case Add add -> table[(int) add.index()]++;
                    case AddMany many -> table[many.index()] += many.amount();
                    case AddPair pair -> table[pair.index()] += pair.first() + pair.second();
                }
            });
        }

        @Override
        void run(long n) {
            long z = seed();
            for (long i = 0; i < n; i++) {
                z = next(z);
                switch ((int) (i % 3)) {
                    case 0 -> changes.send(owner(z), new Add(index(z)));
                    case 1 -> changes.send(owner(z), new AddMany(index(z), 1));
                    default -> changes.send(owner(z), new AddPair(index(z), (short) 2, (short) -1));
                }
            }
            changes.drain();
        }

        @Override
        boolean isCorrect(long total, long last) {
            changes.destroy();
            return addsUp(Arrays.stream(table).sum(), total);
        }
    }

    /** PE 0 asks PE 1 for a number's successor, through a mailbox. */
    static final class RoundTrip extends Kernel {
        private final Mailbox<Long> numbers = shmem.world().newMailbox(Long.class);
        private long number;

        RoundTrip(Shmem shmem) {
            super(shmem);
        }

        @Override
        void run(long n) {
            for (long i = 0; i < n && me < 2; i++) {
                if (me == 0) {
                    numbers.send(1, number);
                    number = numbers.receive(1);
                } else {
                    numbers.send(0, numbers.receive(0) + 1);
                }
            }
            numbers.drain();
        }

        @Override
        boolean isCorrect(long total, long last) {
            numbers.destroy();
            return me != 0 || number == total;
        }
    }

    /** The same by a blocking call, which PE 1 answers in a drain. */
    static final class BlockingCall extends Kernel {
        private final Service<Long, Long> successors =
                shmem.world().newService(Long.class, Long.class, (_, n) -> n + 1);
        private long number;

        BlockingCall(Shmem shmem) {
            super(shmem);
        }

        @Override
        void run(long n) {
            for (long i = 0; i < n && me == 0; i++) {
                number = successors.call(1, number);
            }
            successors.drain();
        }

        @Override
        boolean isCorrect(long total, long last) {
            successors.destroy();
            return me != 0 || number == total;
        }
    }
}
