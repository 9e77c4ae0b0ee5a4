package io.jshmem.data;

import io.jshmem.Team;
import io.jshmem.data.csv.CsvShare;
import io.jshmem.data.csv.Transition;
import io.jshmem.data.text.Charsets;
import io.jshmem.data.text.FileShare;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * CSV files whose rows a team reads together, exactly as one reader would. It is immutable.
 *
 * <p>The format is RFC 4180's, with line breaks inside quotes. A quote opens a field only as its first character. Each
 * file has its own header: the first of its first 100 rows that holds every column asked for, whatever their case and
 * the spaces around them, under the first of comma, semicolon, tab and bar for which there is one. Rows above it, and
 * rows with only empty fields, are skipped. A row may have up to 64 MiB. Folders, byte-order marks, line ends and {@code
 * .gz} are as for {@link TextFiles}.
 */
public final class CsvFiles {
    private final List<Path> paths;
    private final Charset charset;

    private CsvFiles(List<Path> paths, Charset charset) {
        this.paths = paths;
        this.charset = charset;
    }

    /** These files, in this order. A folder stands for its files, as in {@link TextFiles#of}. */
    public static CsvFiles of(Path... filesOrFolders) {
        return new CsvFiles(List.of(filesOrFolders), StandardCharsets.UTF_8);
    }

    /**
     * The same files, in another charset than UTF-8.
     *
     * @throws IllegalArgumentException if LF and the quote are not bytes of their own in it, as in UTF-16
     */
    public CsvFiles charset(Charset charset) {
        if (!Charsets.keepsApart(charset, "\n\r\"")) {
            throw new IllegalArgumentException(
                    "CsvFiles.charset: files in " + charset
                            + " cannot be split, since LF and the quote are not bytes of their own in it. Convert them to UTF-8.");
        }
        return new CsvFiles(paths, charset);
    }

    /**
     * Collective. This member's share of the rows, read as the stream asks for them. Each is an unmodifiable list of these
     * columns' fields, in the order asked, as written but without their quotes. The shares are about equal in bytes;
     * joined in the members' order they are the files' rows. An error in the stream, such as a row with another number
     * of fields, is this member's alone.
     *
     * @throws java.io.UncheckedIOException if a file has no such header, or names one of the columns twice in it
     */
    public Stream<List<String>> rows(Team team, String... columns) {
        Agreement call = new Agreement(team, "CsvFiles.rows(" + charset + ", " + Arrays.toString(columns) + ")");
        List<FileShare> shares = Inputs.sharesOf(team, call, paths);
        List<CsvShare> csv = call.get(() -> {
            if (columns.length == 0) {
                throw new IllegalArgumentException(call.prefix() + "name one column or more");
            }
            List<CsvShare> found = new ArrayList<>();
            for (FileShare share : shares) {
                found.add(new CsvShare(share, charset, List.of(columns)));
            }
            return found;
        });
        Transition earlier = team.values(Transition.class)
                .exclusiveScan(
                        csv.isEmpty() ? Transition.NONE : csv.getLast().transition(),
                        Transition.NONE,
                        Transition::then);
        return ShareStream.of(team, "CsvFiles.rows", shares, i -> csv.get(i).open(earlier));
    }
}
