import io.jshmem.Op;
import io.jshmem.Program;
import io.jshmem.Service;
import io.jshmem.Shmem;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Counts a graph's triangles. Each PE knows only its own vertices' neighbours, and asks a service whether two of those are
 * joined. In this graph each vertex of a ring is joined to the next 20, which gives 190 triangles a vertex.
 *
 * <pre>./jshmem run -n 4 examples/Triangles.java [VERTICES]</pre>
 */
public record Triangles(int vertices) implements Program {
    private static final int REACH = 20;

    record Pair(int from, int to) {}

    public static void main(String[] args) {
        Shmem.run(new Triangles(args.length > 0 ? Integer.parseInt(args[0]) : 50_000));
    }

    @Override
    public void run(Shmem shmem) {
        if (vertices <= 3 * REACH) throw new IllegalArgumentException("VERTICES must be above 60, not " + vertices);
        int pes = shmem.nPes();
        // Vertex v lies on PE v % pes, with its higher neighbours in order.
        int[][] higher = IntStream.iterate(shmem.myPe(), v -> v < vertices, v -> v + pes)
                .mapToObj(this::higherNeighbours)
                .toArray(int[][]::new);
        Service<Pair, Boolean> joined = shmem.world()
                .newService(
                        Pair.class,
                        Boolean.class,
                        (_, pair) -> Arrays.binarySearch(higher[pair.from / pes], pair.to) >= 0);
        long[] found = {0};
        for (int[] row : higher) {
            for (int i = 0; i < row.length; i++) {
                for (int k = i + 1; k < row.length; k++) {
                    joined.call(row[i] % pes, new Pair(row[i], row[k]), yes -> found[0] += yes ? 1 : 0);
                }
            }
        }
        joined.destroy(); // drains first
        long triangles = shmem.world().allReduce(Op.SUM, found[0]);
        if (triangles != (long) vertices * REACH * (REACH - 1) / 2)
            throw new IllegalStateException("Counted " + triangles);
        if (shmem.myPe() == 0) IO.println("Verified: " + triangles + " triangles");
    }

    private int[] higherNeighbours(int v) {
        return IntStream.rangeClosed(-REACH, REACH)
                .map(step -> Math.floorMod((long) v + step, vertices))
                .filter(other -> other > v)
                .sorted()
                .toArray();
    }
}
