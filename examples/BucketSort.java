import io.jshmem.Op;
import io.jshmem.Program;
import io.jshmem.Shmem;
import io.jshmem.Team;
import java.util.Arrays;

/**
 * Sorts integer keys across PEs. Each PE owns one range of keys, its bucket. One {@code allToAllV} sends every key to
 * its owner, who sorts what arrives.
 *
 * <pre>./jshmem run -n 4 examples/BucketSort.java [KEYS_PER_PE]</pre>
 */
public record BucketSort(int keysPerPe) implements Program {
    private static final int KEY_BITS = 20;

    public BucketSort {
        if (keysPerPe < 0) {
            throw new IllegalArgumentException("KEYS_PER_PE must be 0 or more, not " + keysPerPe);
        }
    }

    public static void main(String[] args) {
        Shmem.run(new BucketSort(args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000));
    }

    @Override
    public void run(Shmem shmem) {
        int me = shmem.myPe();
        int pes = shmem.nPes();
        int[] keys = new int[keysPerPe];
        Arrays.setAll(keys, i -> (int) (scramble((long) me * keysPerPe + i) >>> (Long.SIZE - KEY_BITS)));
        shmem.barrierAll();

        long start = System.nanoTime();
        int[] sorted = sort(shmem.world(), keys);
        shmem.barrierAll();
        long millis = (System.nanoTime() - start) / 1_000_000;

        // Buckets rise with the PE number, so order within each bucket is order overall.
        for (int i = 0; i < sorted.length; i++) {
            if (owner(sorted[i], pes) != me || (i > 0 && sorted[i - 1] > sorted[i])) {
                throw new IllegalStateException("Key " + sorted[i] + " is out of place on PE " + me);
            }
        }
        long total = shmem.world().allReduce(Op.SUM, (long) sorted.length);
        long checksum = checksum(shmem.world(), sorted);
        if (checksum != checksum(shmem.world(), keys) || total != (long) keysPerPe * pes) {
            throw new IllegalStateException("The sorted keys are not the keys that went in");
        }
        if (me == 0) {
            System.out.printf("%d keys sorted on %d PEs in %d ms%n", total, pes, millis);
            System.out.printf("Verified: in order and complete, checksum %016x%n", checksum);
        }
    }

    /** Collective. Returns this PE's bucket, in order. */
    private static int[] sort(Team team, int[] keys) {
        int pes = team.nPes();
        int[] counts = new int[pes];
        for (int key : keys) {
            counts[owner(key, pes)]++;
        }
        int[] arriving = new int[pes];
        team.allToAll(arriving, counts);
        int[] bucket = new int[starts(arriving)[pes]];
        team.allToAllV(bucket, orderByOwner(keys, pes, starts(counts)), counts);
        countingSort(bucket);
        return bucket;
    }

    /** Where each of these runs starts, and where the last ends. */
    private static int[] starts(int[] counts) {
        int[] starts = new int[counts.length + 1];
        for (int i = 0; i < counts.length; i++) {
            starts[i + 1] = starts[i] + counts[i];
        }
        return starts;
    }

    private static int[] orderByOwner(int[] keys, int pes, int[] next) {
        int[] ordered = new int[keys.length];
        for (int key : keys) {
            ordered[next[owner(key, pes)]++] = key;
        }
        return ordered;
    }

    private static void countingSort(int[] keys) {
        int[] occurrences = new int[1 << KEY_BITS];
        for (int key : keys) {
            occurrences[key]++;
        }
        for (int key = 0, filled = 0; key < occurrences.length; filled += occurrences[key++]) {
            Arrays.fill(keys, filled, filled + occurrences[key], key);
        }
    }

    private static int owner(int key, int pes) {
        return (int) (((long) key * pes) >> KEY_BITS);
    }

    /** Collective. Depends on which keys the job holds, and not on their order or place. */
    private static long checksum(Team team, int[] keys) {
        return team.allReduce(
                Op.SUM, Arrays.stream(keys).mapToLong(BucketSort::scramble).sum());
    }

    private static long scramble(long value) {
        long mixed = (value + 1) * 0x9E3779B97F4A7C15L;
        return (mixed ^ (mixed >>> 32)) * 0x9E3779B97F4A7C15L;
    }
}
