package io.jshmem.mca;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Finds what a mistyped name was meant to be. Case and the kind of separator make no difference. */
final class Nearest {
    /** No name is longer, and comparing costs the product of the lengths. */
    private static final int LONGEST_NAME = 100;

    private Nearest() {}

    static List<String> sorted(String typed, Collection<String> names) {
        return names.stream()
                .sorted(Comparator.comparingInt((String name) -> remoteness(typed, name))
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
    }

    /** A part of a name, such as {@code max_size}, counts as one slip away from it. */
    private static int remoteness(String typed, String name) {
        int distance = distance(typed, name);
        return typed.length() > 3 && Text.fold(name).contains(Text.fold(typed)) ? Math.min(distance, 1) : distance;
    }

    /** The fewest insertions, deletions, changes and swaps of neighbours that turn one into the other. */
    static int distance(String typed, String name) {
        String a = Text.fold(typed.substring(0, Math.min(typed.length(), LONGEST_NAME)));
        String b = Text.fold(name);
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int change = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(change, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
