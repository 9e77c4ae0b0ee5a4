import io.jshmem.Op;
import io.jshmem.Program;
import io.jshmem.Shmem;
import io.jshmem.Team;
import io.jshmem.data.DistributedMap;
import io.jshmem.data.TextFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.stream.Stream;

/**
 * Counts the words of text files, and prints the ten most frequent. A word is what stands between white space.
 * It checks that the map has lost none of the words that were put.
 *
 * <pre>./jshmem run -n 4 examples/WordCount.java FILE_OR_FOLDER...</pre>
 */
public record WordCount(TextFiles input) implements Program {
    public static void main(String[] args) {
        if (args.length == 0) {
            throw new IllegalArgumentException("Usage: WordCount FILE_OR_FOLDER...");
        }
        Shmem.run(new WordCount(TextFiles.of(Stream.of(args).map(Path::of).toArray(Path[]::new))));
    }

    @Override
    public void run(Shmem shmem) {
        Team world = shmem.world();
        DistributedMap<String, Long> counts = DistributedMap.create(world, String.class, Long.class, Long::sum);
        long read;
        try (Stream<String> lines = input.lines(world)) {
            read = lines.mapToLong(line -> count(line, counts)).sum();
        }
        List<Map.Entry<String, Long>> top =
                counts.top(10, Map.Entry.<String, Long>comparingByValue().reversed());

        long words = world.allReduce(Op.SUM, read);
        long counted = world.allReduce(
                Op.SUM, counts.local().values().stream().mapToLong(n -> n).sum());
        if (counted != words) {
            throw new IllegalStateException(words + " words were read, and " + counted + " counted");
        }
        long distinct = counts.size();
        if (shmem.myPe() == 0) {
            top.forEach(entry -> System.out.println(entry.getValue() + " " + entry.getKey()));
            System.out.println("Verified: " + words + " words, " + distinct + " distinct");
        }
    }

    private static long count(String line, DistributedMap<String, Long> counts) {
        long found = 0;
        for (StringTokenizer words = new StringTokenizer(line); words.hasMoreTokens(); found++) {
            counts.put(words.nextToken(), 1L);
        }
        return found;
    }
}
