import io.jshmem.Op;
import io.jshmem.Program;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;
import java.util.stream.LongStream;

/**
 * RandomAccess (GUPS) from the HPC Challenge: all PEs xor a random stream into one table that is spread over them. The
 * updates are atomic, so the table must equal that of a serial run, word for word.
 *
 * <pre>./jshmem run -n 4 examples/Gups.java [LOG2_WORDS]</pre>
 *
 * <p>With threads as PEs: {@code Shmem.runThreads(4, new Gups(20))}.
 */
public record Gups(int log2Words) implements Program {
    private static final long POLYNOMIAL = 7;
    private static final int UPDATES_PER_WORD = 4;

    public Gups {
        if (log2Words < 0 || log2Words > 30) {
            throw new IllegalArgumentException("LOG2_WORDS must be from 0 to 30, not " + log2Words);
        }
    }

    public static void main(String[] args) {
        Shmem.run(new Gups(args.length > 0 ? Integer.parseInt(args[0]) : 20));
    }

    @Override
    public void run(Shmem shmem) {
        int me = shmem.myPe();
        int pes = shmem.nPes();
        long words = 1L << log2Words;
        long updates = UPDATES_PER_WORD * words;

        // Word w of the table starts as w, and lives on PE w / block.
        long block = Math.ceilDiv(words, pes);
        long firstWord = me * block;
        long[] serial =
                LongStream.range(firstWord, Math.min(words, firstWord + block)).toArray();
        SymmetricLongs table = shmem.allocateLongs(block);
        table.copyFrom(0, serial);
        shmem.barrierAll(); // nobody may update a word before its owner has set it

        long start = System.nanoTime();
        update(table, updates * me / pes, updates * (me + 1) / pes);
        shmem.barrierAll();
        long millis = (System.nanoTime() - start) / 1_000_000;

        replaySerially(serial, firstWord, updates);
        long wrong = 0;
        long checksum = 0;
        for (int i = 0; i < serial.length; i++) {
            wrong += table.get(i) == serial[i] ? 0 : 1;
            checksum += table.get(i) * (2 * (firstWord + i) + 1);
        }
        wrong = shmem.world().allReduce(Op.SUM, wrong);
        checksum = shmem.world().allReduce(Op.SUM, checksum);
        if (wrong != 0) {
            throw new IllegalStateException(wrong + " words differ from the serial run");
        }
        if (me == 0) {
            System.out.printf("%d updates of %d words on %d PEs in %d ms%n", updates, words, pes, millis);
            System.out.printf("Verified: equal to a serial run, checksum %016x%n", checksum);
        }
    }

    /** Applies this PE's part of the stream, wherever the words live. */
    private void update(SymmetricLongs table, long from, long to) {
        long block = table.length();
        long random = streamAt(from);
        for (long i = from; i < to; i++) {
            random = next(random);
            long word = wordFor(random);
            table.on((int) (word / block)).xor(word % block, random);
        }
    }

    /** Walks the whole stream from its start, and applies what falls into this PE's words. */
    private void replaySerially(long[] mine, long firstWord, long updates) {
        long random = 1;
        for (long i = 0; i < updates; i++) {
            random = next(random);
            long index = wordFor(random) - firstWord;
            if (index >= 0 && index < mine.length) {
                mine[(int) index] ^= random;
            }
        }
    }

    private long wordFor(long random) {
        return random & ((1L << log2Words) - 1);
    }

    /** One step of the shift register, which is a multiplication by x over GF(2). */
    private static long next(long random) {
        return (random << 1) ^ (random < 0 ? POLYNOMIAL : 0);
    }

    /** The stream after n steps is x to the power n, so squaring finds it without the walk. */
    private static long streamAt(long n) {
        if (n == 0) {
            return 1;
        }
        long root = streamAt(n / 2);
        long square = 0;
        for (int bit = Long.SIZE - 1; bit >= 0; bit--) {
            square = next(square) ^ (((root >>> bit) & 1) == 1 ? root : 0);
        }
        return n % 2 == 0 ? square : next(square);
    }
}
