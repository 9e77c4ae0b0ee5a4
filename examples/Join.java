import io.jshmem.Program;
import io.jshmem.Shmem;
import io.jshmem.Team;
import io.jshmem.data.CsvFiles;
import io.jshmem.data.DistributedMap;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Joins two CSV files or folders on the column KEY, and prints as CSV the sum of the second's AMOUNT for each GROUP of the
 * first: the orders of each country's customers, say. Given a TOTAL that you know from elsewhere, it checks that the
 * groups add up to that.
 *
 * <pre>./jshmem run -n 4 examples/Join.java customers.csv orders.csv KEY GROUP AMOUNT [TOTAL]</pre>
 */
public record Join(Path left, Path right, String key, String group, String amount, Optional<BigDecimal> total)
        implements Program {
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?");

    public static void main(String[] args) {
        require(args.length == 5 || args.length == 6, "Usage: Join LEFT.csv RIGHT.csv KEY GROUP AMOUNT [TOTAL]");
        Optional<BigDecimal> total =
                Stream.of(args).skip(5).map(BigDecimal::new).findFirst();
        Shmem.run(new Join(Path.of(args[0]), Path.of(args[1]), args[2], args[3], args[4], total));
    }

    @Override
    public void run(Shmem shmem) {
        Team world = shmem.world();
        DistributedMap<String, String> groups = DistributedMap.create(world, String.class, String.class, (a, b) -> {
            require(a.equals(b), left + " puts one " + key + " in both " + a + " and " + b);
            return a;
        });
        try (Stream<List<String>> rows = CsvFiles.of(left).rows(world, key, group)) {
            rows.filter(row -> !row.get(0).isBlank()) // As in SQL, a missing key matches nothing.
                    .forEach(row -> groups.put(row.get(0).strip(), row.get(1).strip()));
        }
        DistributedMap<String, BigDecimal> byKey = sums(world);
        try (Stream<List<String>> rows = CsvFiles.of(right).rows(world, key, amount)) {
            rows.forEach(row -> byKey.put(row.get(0).strip(), parse(row.get(1).strip())));
        }
        groups.drain();
        byKey.drain();

        // A key has the same owner in both maps, so the join itself sends nothing.
        DistributedMap<String, BigDecimal> byGroup = sums(world);
        byKey.local().forEach((id, sum) -> byGroup.put(groups.local().getOrDefault(id, "(no match)"), sum));
        List<Map.Entry<String, BigDecimal>> sums = byGroup.top(Integer.MAX_VALUE, Map.Entry.comparingByKey());

        BigDecimal found = sums.stream().map(Map.Entry::getValue).reduce(BigDecimal.ZERO, BigDecimal::add);
        require(
                found.compareTo(total.orElse(found)) == 0,
                "The groups add up to " + found + ", which is not the TOTAL");
        if (shmem.myPe() == 0) {
            IO.println(field(group) + "," + field(amount));
            sums.forEach(
                    sum -> IO.println(field(sum.getKey()) + "," + sum.getValue().toPlainString()));
            total.ifPresent(known -> System.err.println("Verified: the groups add up to " + known));
        }
    }

    private static DistributedMap<String, BigDecimal> sums(Team team) {
        return DistributedMap.create(team, String.class, BigDecimal.class, BigDecimal::add);
    }

    private BigDecimal parse(String text) {
        if (!NUMBER.matcher(text).matches()) {
            throw new IllegalArgumentException(right + ": the " + amount + " \"" + text + "\" is not like 1234.5");
        }
        return new BigDecimal(text);
    }

    /** Quotes as CSV needs. An apostrophe keeps a spreadsheet from taking the text for a formula. */
    private static String field(String text) {
        String plain = text.matches("(?s)[-+=@].*") && !NUMBER.matcher(text).matches() ? "'" + text : text;
        return plain.matches("[^\",;\t\r\n]*") ? plain : '"' + plain.replace("\"", "\"\"") + '"';
    }

    private static void require(boolean holds, String problem) {
        if (!holds) {
            throw new IllegalArgumentException(problem);
        }
    }
}
