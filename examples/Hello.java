import io.jshmem.Program;
import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;

/**
 * Each PE writes its number into its right-hand neighbour's memory.
 *
 * <pre>./jshmem run -n 4 examples/Hello.java</pre>
 *
 * <p>A PE keeps its state in {@link #run}, and none in static fields. So the same program also runs with threads as
 * PEs: {@code Shmem.runThreads(4, new Hello())}.
 */
public record Hello() implements Program {
    public static void main(String[] args) {
        Shmem.run(new Hello());
    }

    @Override
    public void run(Shmem shmem) {
        int me = shmem.myPe();
        int pes = shmem.nPes();

        SymmetricLongs greeting = shmem.allocateLongs(1); // collective: every PE gets a copy
        greeting.on((me + 1) % pes).put(0, me); // one-sided: the neighbour takes no part
        shmem.barrierAll(); // past this line, every put has arrived

        long sender = greeting.get(0);
        if (sender != Math.floorMod(me - 1, pes)) {
            throw new IllegalStateException("PE " + me + " found " + sender + " in its greeting");
        }
        IO.println("Hello from PE " + me + " of " + pes + ", greeted by PE " + sender);
    }
}
