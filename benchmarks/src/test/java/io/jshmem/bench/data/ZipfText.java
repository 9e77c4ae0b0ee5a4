package io.jshmem.bench.data;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Writes 30 million words, ten to a line, drawn by Zipf's law from a million of 5 to 9 letters. */
public final class ZipfText {
    private static final int VOCABULARY = 1_000_000;
    private static final int WORDS = 30_000_000;
    private static final int FIVE_LETTERS = 26 * 26 * 26 * 26 * 26;

    private ZipfText() {}

    public static void main(String[] args) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        String[] words = new String[VOCABULARY];
        double[] cumulative = new double[VOCABULARY];
        for (int rank = 0; rank < VOCABULARY; rank++) {
            // The factor shares no divisor with 26, so the first five letters differ for every rank.
            StringBuilder word = new StringBuilder();
            long letters = rank * 7_654_321L % FIVE_LETTERS + (long) FIVE_LETTERS * random.nextInt(FIVE_LETTERS);
            for (int length = random.nextInt(5, 10); length > 0; length--, letters /= 26) {
                word.append((char) ('a' + letters % 26));
            }
            words[rank] = word.toString();
            cumulative[rank] = (rank == 0 ? 0 : cumulative[rank - 1]) + 1.0 / (rank + 1);
        }
        try (Writer out = Files.newBufferedWriter(Path.of(args[0]))) {
            for (int i = 1; i <= WORDS; i++) {
                int found = Arrays.binarySearch(cumulative, random.nextDouble(cumulative[VOCABULARY - 1]));
                out.write(words[found < 0 ? ~found : found]);
                out.write(i % 10 == 0 ? '\n' : ' ');
            }
        }
    }
}
