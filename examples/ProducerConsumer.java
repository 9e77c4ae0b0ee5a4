import io.jshmem.Cmp;
import io.jshmem.Program;
import io.jshmem.Shmem;
import io.jshmem.Signal;
import io.jshmem.SymmetricLongs;
import java.util.Arrays;

/**
 * PE 0 consumes messages that all other PEs produce, with no barrier and no lock. Each producer has a ring of slots on
 * PE 0. A signal says that a slot is full, and a count sent back says that it is free again.
 *
 * <pre>./jshmem run -n 4 examples/ProducerConsumer.java [MESSAGES_PER_PRODUCER]</pre>
 */
public record ProducerConsumer(int messages) implements Program {
    private static final int CONSUMER = 0;
    private static final int SLOTS = 8;
    private static final int MESSAGE_WORDS = 64;

    public ProducerConsumer {
        if (messages < 0) {
            throw new IllegalArgumentException("MESSAGES_PER_PRODUCER must be 0 or more, not " + messages);
        }
    }

    public static void main(String[] args) {
        Shmem.run(new ProducerConsumer(args.length > 0 ? Integer.parseInt(args[0]) : 1000));
    }

    @Override
    public void run(Shmem shmem) {
        int pes = shmem.nPes();
        if (pes < 2) {
            throw new IllegalArgumentException("This program needs 2 or more PEs: run it with -n 2");
        }
        SymmetricLongs rings = shmem.allocateLongs((long) pes * SLOTS * MESSAGE_WORDS); // used on the consumer
        SymmetricLongs sent = shmem.allocateLongs(pes); // on the consumer: messages from each PE so far
        SymmetricLongs taken = shmem.allocateLongs(1); // on a producer: how many of them were consumed

        if (shmem.myPe() == CONSUMER) {
            consume(pes, rings, sent, taken);
        } else {
            produce(shmem, rings, sent, taken);
        }
    }

    private void produce(Shmem shmem, SymmetricLongs rings, SymmetricLongs sent, SymmetricLongs taken) {
        int me = shmem.myPe();
        for (long number = 0; number < messages; number++) {
            taken.waitUntil(0, Cmp.GT, number - SLOTS);
            rings.on(CONSUMER).putSignal(slot(me, number), message(me, number), Signal.add(sent, me, 1));
            // A signal vouches for its own message only. The fence keeps the next from overtaking this one.
            shmem.fence();
        }
    }

    private void consume(int pes, SymmetricLongs rings, SymmetricLongs sent, SymmetricLongs taken) {
        long total = (long) messages * (pes - 1);
        long[] consumed = new long[pes];
        long[] message = new long[MESSAGE_WORDS];
        for (long i = 0; i < total; i++) {
            int producer = (int) sent.waitUntilAny(Cmp.GT, consumed); // any PE with sent[pe] > consumed[pe]
            long number = consumed[producer]++;
            rings.copyTo(slot(producer, number), message);
            taken.on(producer).add(0, 1);

            if (!Arrays.equals(message, message(producer, number))) {
                throw new IllegalStateException("Message " + number + " from PE " + producer + " is damaged");
            }
        }
        IO.println("Verified: " + total + " messages arrived whole and in order");
    }

    private static long slot(int producer, long number) {
        return ((long) producer * SLOTS + number % SLOTS) * MESSAGE_WORDS;
    }

    private static long[] message(int producer, long number) {
        long[] words = new long[MESSAGE_WORDS];
        Arrays.setAll(words, i -> ((long) producer << 40) + number * MESSAGE_WORDS + i);
        return words;
    }
}
