package io.jshmem.runtime.bootstrap;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** The table of a hang report, with one row for all PEs that wait alike. */
public final class WaitTable {
    static final String COMPUTES = "nothing: it is outside the library";

    private WaitTable() {}

    /** {@code byPe} holds what each PE waits for, or nothing for one that computes. */
    public static String render(List<Optional<String>> byPe) {
        Map<String, BitSet> groups = new LinkedHashMap<>();
        for (int pe = 0; pe < byPe.size(); pe++) {
            String what = byPe.get(pe).orElse(COMPUTES);
            groups.computeIfAbsent(what, _ -> new BitSet()).set(pe);
        }
        int width =
                groups.values().stream().mapToInt(pes -> ranges(pes).length()).reduce("PE".length(), Math::max);
        String row = "  %-" + width + "s  %s";
        StringJoiner table = new StringJoiner("\n").add(String.format(Locale.ROOT, row, "PE", "waits for"));
        groups.forEach((what, pes) -> table.add(String.format(Locale.ROOT, row, ranges(pes), what)));
        return table.toString();
    }

    /** As in "0-2,5". */
    public static String ranges(BitSet pes) {
        StringJoiner text = new StringJoiner(",");
        for (int from = pes.nextSetBit(0); from >= 0; from = pes.nextSetBit(pes.nextClearBit(from))) {
            int last = pes.nextClearBit(from) - 1;
            text.add(from == last ? Integer.toString(from) : from + "-" + last);
        }
        return text.toString();
    }
}
