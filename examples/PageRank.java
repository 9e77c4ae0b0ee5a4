import io.jshmem.Op;
import io.jshmem.Program;
import io.jshmem.Shmem;
import io.jshmem.Team;
import io.jshmem.data.DistributedMap;
import io.jshmem.data.ExactSum;
import io.jshmem.data.Halo;
import io.jshmem.data.Partition;
import io.jshmem.data.TextFiles;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Ranks the vertices of a graph. Each line of EDGES has just the numbers of a source and a target, or starts with # or %.
 * RESULT gets a line for each vertex, with its rank. An edge stays on the PE that read it, whose halo holds its ends.
 *
 * <pre>./jshmem run -n 4 examples/PageRank.java EDGES RESULT</pre>
 */
public record PageRank(Path edges, Path result) implements Program {
    private static final double DAMPING = 0.85;
    private static final Pattern EDGE = Pattern.compile("\\s*(-?\\d{1,18})[\\s,;]+(-?\\d{1,18})[\\s,;]*");

    public static void main(String[] args) {
        if (args.length != 2) {
            throw new IllegalArgumentException("Usage: PageRank EDGES RESULT");
        }
        Shmem.run(new PageRank(Path.of(args[0]), Path.of(args[1])));
    }

    @Override
    public void run(Shmem shmem) {
        Team world = shmem.world();
        long[] ends; // source, target, source, target, ...
        try (Stream<String> lines = TextFiles.of(edges).lines(world)) {
            ends = lines.flatMapToLong(this::endsOf).toArray();
        }

        // Vertices may have any numbers. Each gets an index in the run of the PE that owns it in a map.
        DistributedMap<Long, Long> indices = DistributedMap.create(world, Long.class, Long.class, Math::max);
        Arrays.stream(ends).forEach(vertex -> indices.put(vertex, -1L));
        indices.drain();
        long[] mine =
                indices.local().keySet().stream().mapToLong(v -> v).sorted().toArray();
        Partition vertices = Partition.ofCounts(world, mine.length);
        IntStream.range(0, mine.length).forEach(i -> indices.put(mine[i], vertices.start() + i));
        Map<Long, Long> indexOf = indices.getAll(Arrays.stream(ends).boxed().toList());
        Halo halo = Halo.of(vertices, Arrays.stream(ends).map(indexOf::get).toArray());

        double[] rank = rank(vertices, halo);
        double sum = new ExactSum().add(rank, 0, rank.length).total(world);
        if (vertices.length() > 0 && Math.abs(sum - 1) > 1e-9) {
            throw new IllegalStateException("The ranks add up to " + sum);
        }
        TextFiles.write(world, result, IntStream.range(0, mine.length).mapToObj(i -> mine[i] + " " + rank[i]));
        if (shmem.myPe() == 0) {
            System.out.println("Verified: the ranks of " + vertices.length() + " vertices add up to 1");
        }
    }

    private static double[] rank(Partition vertices, Halo halo) {
        int[] ends = halo.slots();
        int[] degree = new int[halo.length()];
        IntStream.range(0, ends.length / 2).forEach(edge -> degree[ends[2 * edge]]++);
        halo.accumulate(Op.SUM, degree);

        double[] rank = new double[vertices.count()];
        double[] share = new double[halo.length()];
        double[] received = new double[halo.length()];
        Arrays.fill(rank, 1.0 / vertices.length());
        for (int step = 0; step < 200; step++) { // Each step cuts the error to 0.85 or less, so these are enough.
            double stranded = 0;
            for (int v = 0; v < rank.length; v++) {
                share[v] = rank[v] / Math.max(1, degree[v]);
                stranded += degree[v] == 0 ? rank[v] : 0;
            }
            halo.update(share);
            Arrays.fill(received, 0);
            for (int i = 0; i < ends.length; i += 2) {
                received[ends[i + 1]] += share[ends[i]];
            }
            halo.accumulate(Op.SUM, received);
            double base = (1 - DAMPING + DAMPING * vertices.team().allReduce(Op.SUM, stranded)) / vertices.length();
            double change = 0;
            for (int v = 0; v < rank.length; v++) {
                change += Math.abs(base + DAMPING * received[v] - rank[v]);
                rank[v] = base + DAMPING * received[v];
            }
            if (vertices.team().allReduce(Op.SUM, change) < 1e-12) {
                break;
            }
        }
        return rank;
    }

    private LongStream endsOf(String line) {
        Matcher edge = EDGE.matcher(line);
        if (edge.matches()) {
            return LongStream.of(Long.parseLong(edge.group(1)), Long.parseLong(edge.group(2)));
        } else if (line.matches("(?i)\\s*%+MatrixMarket.*")) {
            throw new IllegalArgumentException(edges + " is a Matrix Market file. Give a list of directed edges.");
        } else if (line.matches("\\s*([#%].*)?|[\\s,;]*")) {
            return LongStream.empty();
        }
        throw new IllegalArgumentException(
                edges + ": \"" + line + "\" is not two vertex numbers. Start a header with #, and cut weights off.");
    }
}
