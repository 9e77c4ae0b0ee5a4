import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.Codec;
import io.jshmem.Program;
import io.jshmem.Shmem;
import io.jshmem.Team;
import io.jshmem.data.DistributedMap;
import io.jshmem.data.TextFiles;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Joins two CSV files on the column KEY, and sums the second's AMOUNT for each GROUP of the first: the orders of each
 * country's customers, say. The first line of a file names its columns. A field may not hold a line break.
 *
 * <pre>./jshmem run -n 4 examples/Join.java customers.csv orders.csv KEY GROUP AMOUNT</pre>
 */
public record Join(Path left, Path right, String key, String group, String amount) implements Program {
    /** A comma with an even number of quotes after it. A real program would use a CSV library: see docs/data.md. */
    private static final Pattern COMMA = Pattern.compile(",(?=(?:[^\"]*+\"[^\"]*+\")*+[^\"]*+$)");

    private static final Codec<String> TEXT = Codec.of(String.class);
    private static final Codec<BigDecimal> DECIMAL =
            Codec.of("decimal", n -> n.toString().getBytes(UTF_8), bytes -> new BigDecimal(new String(bytes, UTF_8)));

    public static void main(String[] args) {
        if (args.length != 5) {
            throw new IllegalArgumentException("Usage: Join LEFT.csv RIGHT.csv KEY GROUP AMOUNT");
        }
        Shmem.run(new Join(Path.of(args[0]), Path.of(args[1]), args[2], args[3], args[4]));
    }

    @Override
    public void run(Shmem shmem) {
        Team world = shmem.world();
        DistributedMap<String, String> groups = DistributedMap.create(world, TEXT, TEXT, (a, b) -> {
            require(a.equals(b), left + " puts one " + key + " in both " + a + " and " + b);
            return a;
        });
        DistributedMap<String, BigDecimal> byKey = DistributedMap.create(world, TEXT, DECIMAL, BigDecimal::add);
        BigDecimal[] read = {BigDecimal.ZERO};
        forEachRow(world, left, group, groups::put);
        forEachRow(world, right, amount, (id, text) -> {
            BigDecimal number = parse(text);
            byKey.put(id, number);
            read[0] = read[0].add(number);
        });
        groups.drain();
        byKey.drain();

        // A key has the same owner in both maps, so the join itself sends nothing.
        DistributedMap<String, BigDecimal> byGroup = DistributedMap.create(world, TEXT, DECIMAL, BigDecimal::add);
        byKey.local().forEach((id, sum) -> byGroup.put(groups.local().getOrDefault(id, "(no match)"), sum));
        List<Map.Entry<String, BigDecimal>> sums = byGroup.top(Integer.MAX_VALUE, Map.Entry.comparingByKey());

        BigDecimal total = sums.stream().map(Map.Entry::getValue).reduce(BigDecimal.ZERO, BigDecimal::add);
        require(total.compareTo(world.values(DECIMAL).allReduce(read[0], BigDecimal::add)) == 0, "An amount was lost");
        if (shmem.myPe() == 0) {
            sums.forEach(sum ->
                    System.out.println(sum.getKey() + ": " + sum.getValue().toPlainString()));
            System.out.println("Verified: " + sums.size() + " groups add up to " + total.toPlainString());
        }
    }

    /** Collective. Gives the key, and one more column, of each row in this PE's share. */
    private void forEachRow(Team team, Path file, String column, BiConsumer<String, String> action) {
        List<String> names;
        try (Stream<String> lines = TextFiles.of(file).lines(team)) {
            names = fields(team.values(TEXT).allReduce(lines.findFirst().orElse(""), (a, b) -> a.isEmpty() ? b : a));
        }
        require(
                names.contains(key) && names.contains(column),
                file + " needs the columns " + key + " and " + column + " between commas in its first line: " + names);
        try (Stream<String> lines = TextFiles.of(file).skipHeader(1).lines(team)) {
            lines.map(Join::fields)
                    .filter(row -> !String.join("", row).isEmpty())
                    .forEach(row -> {
                        if (row.size() != names.size()) {
                            throw new IllegalArgumentException(
                                    file + " has " + names.size() + " columns, but the row " + row);
                        }
                        action.accept(row.get(names.indexOf(key)), row.get(names.indexOf(column)));
                    });
        }
    }

    private static List<String> fields(String line) {
        return Stream.of(line.contains("\"") ? COMMA.split(line, -1) : line.split(",", -1))
                .map(String::strip)
                .map(f -> f.startsWith("\"") ? f.replaceAll("^\"|\"$", "").replace("\"\"", "\"") : f)
                .toList();
    }

    private BigDecimal parse(String text) {
        try {
            return new BigDecimal(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(right + ": the " + amount + " \"" + text + "\" is not like 1234.5", e);
        }
    }

    private static void require(boolean holds, String problem) {
        if (!holds) {
            throw new IllegalArgumentException(problem);
        }
    }
}
