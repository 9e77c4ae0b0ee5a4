package io.jshmem.data.text;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The lines or rows of a file that start at or after the byte {@code from}, and before the byte {@code to}. */
public record FileShare(InputFile file, long from, long to) {
    /** The length of the files laid end to end. An empty one counts a byte, so that some member opens it. */
    public static long lengthOf(List<InputFile> files) {
        return files.stream().mapToLong(FileShare::weight).sum();
    }

    /** What lies in a range of the files laid end to end. A compressed file goes with the range that has its middle. */
    public static List<FileShare> within(List<InputFile> files, long start, long count) throws IOException {
        List<FileShare> shares = new ArrayList<>();
        long from = start;
        for (InputFile file : files) {
            long to = from + count;
            if (file.isCompressed()) {
                if (from <= weight(file) / 2 && weight(file) / 2 < to) {
                    shares.add(new FileShare(file.withEnds(), 0, Long.MAX_VALUE));
                }
            } else if (Math.max(from, 0) < Math.min(to, weight(file))) {
                shares.add(new FileShare(file.withEnds(), Math.max(from, 0), Math.min(to, weight(file))));
            }
            from -= weight(file);
        }
        return shares;
    }

    /** Its bytes on disk. */
    public long bytes() {
        return Math.min(to, file.size()) - from;
    }

    private static long weight(InputFile file) {
        return Math.max(1, file.size());
    }
}
