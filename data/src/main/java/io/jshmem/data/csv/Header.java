package io.jshmem.data.csv;

import io.jshmem.data.text.Charsets;
import io.jshmem.data.text.FileBytes;
import io.jshmem.data.text.InputFile;
import io.jshmem.shaded.fastcsv.reader.CsvReader;
import io.jshmem.shaded.fastcsv.reader.StringArrayHandler;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a file's header says.
 *
 * @param fields how many each row has
 * @param places for each column that was asked for, its place in a row
 * @param end the byte offset at which the rows below it start
 */
record Header(char separator, int fields, List<Integer> places, long end) {
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final int MAX_ROWS = 100;
    private static final int SHOWN_CHARS = 300;
    private static final Pattern OUTER_SPACES = Pattern.compile("^[\\h\\v]+|(?<![\\h\\v])[\\h\\v]+$");

    static Header find(InputFile file, Charset charset, List<String> columns) throws IOException {
        Search search = new Search(file, charset, columns);
        for (char separator : SEPARATORS) {
            Header header = search.under(separator);
            if (header != null) {
                return header;
            }
        }
        throw search.failure();
    }

    private static final class Search {
        private final InputFile file;
        private final Charset charset;
        private final List<String> columns;
        private final long start;

        // For the error: the row that lacks the fewest columns, and then has the most fields.
        private List<String> nearest = List.of();
        private List<String> lacking;
        private RowScanner.@Nullable Fault fault;

        Search(InputFile file, Charset charset, List<String> columns) throws IOException {
            this.file = file;
            this.charset = charset;
            this.columns = bare(columns);
            lacking = this.columns;
            byte[] head = FileBytes.head(file, Charsets.MARK_BYTES);
            start = Charsets.markLength(file, charset, head, head.length);
        }

        @Nullable
        Header under(char separator) throws IOException {
            try (RowScanner rows = new RowScanner(file, separator, start, CsvState.ROW_START);
                    RangeReader text = new RangeReader(file, charset, start, start)) {
                long rowStart = rows.advanceTo(start);
                for (int row = 0; row < MAX_ROWS && !rows.hasEnded(); row++) {
                    long end = rows.advanceTo(rowStart + 1);
                    RowScanner.Fault malformed = rows.takeFault();
                    if (malformed != null && rows.hasEnded()) {
                        fault = fault == null ? malformed : fault;
                        break;
                    }
                    text.extendTo(end);
                    StringWriter line = new StringWriter();
                    text.transferTo(line);
                    List<String> names = malformed == null ? parse(line.toString(), separator) : List.of();
                    if (holdsAll(names)) {
                        return header(separator, names, rowStart, end);
                    }
                    rowStart = end;
                }
                return null;
            }
        }

        IOException failure() throws IOException {
            if (nearest.isEmpty() && fault != null) {
                return Places.error(file, fault.rowStart(), 0, fault.cause());
            }
            String names = nearest.toString();
            return new IOException(file.path() + " has no header: none of its first " + MAX_ROWS + " rows holds "
                    + columns + " between commas, semicolons, tabs or bars. "
                    + (nearest.isEmpty()
                            ? "It has no well-formed row."
                            : "The nearest lacks " + lacking + ", and has "
                                    + (names.length() > SHOWN_CHARS
                                            ? names.substring(0, SHOWN_CHARS) + "..."
                                            : names)));
        }

        private boolean holdsAll(List<String> names) {
            List<String> absent = columns.stream()
                    .filter(column -> placesOf(column, names).length == 0)
                    .toList();
            if (absent.size() < lacking.size() || (absent.size() == lacking.size() && names.size() > nearest.size())) {
                nearest = names;
                lacking = absent;
            }
            return absent.isEmpty();
        }

        private Header header(char separator, List<String> names, long rowStart, long end) throws IOException {
            if (!Charsets.keepsApart(charset, String.valueOf(separator))) {
                throw new IOException(file.path() + " cannot be split, since in " + charset + " its separator "
                        + separator + " is also part of other chars. Convert it to UTF-8.");
            }
            List<Integer> places = new ArrayList<>();
            for (String column : columns) {
                int[] found = placesOf(column, names);
                if (found.length > 1) {
                    String cause = "the header names the column \"" + column + "\" twice, as fields " + (found[0] + 1)
                            + " and " + (found[1] + 1) + ". Rename one.";
                    throw Places.error(file, rowStart, 0, cause);
                }
                places.add(found[0]);
            }
            return new Header(separator, names.size(), places, end);
        }

        private static int[] placesOf(String column, List<String> names) {
            return IntStream.range(0, names.size())
                    .filter(i -> names.get(i).equalsIgnoreCase(column))
                    .toArray();
        }

        private static List<String> parse(String row, char separator) {
            int most = RowScanner.MAX_ROW_BYTES + 1;
            StringArrayHandler fields = StringArrayHandler.of(
                    limits -> limits.maxFields(most).maxFieldSize(most).maxRecordSize(most));
            return bare(List.of(CsvReader.builder().fieldSeparator(separator).ofSingleCsvRecord(fields, row)));
        }

        private static List<String> bare(List<String> names) {
            return names.stream()
                    .map(name -> OUTER_SPACES.matcher(name).replaceAll(""))
                    .toList();
        }
    }
}
