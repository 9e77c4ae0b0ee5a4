package io.jshmem.data.csv;

import io.jshmem.data.text.InputFile;
import io.jshmem.data.text.ShareReader;
import io.jshmem.shaded.fastcsv.reader.CsvCallbackHandler;
import io.jshmem.shaded.fastcsv.reader.CsvParseException;
import io.jshmem.shaded.fastcsv.reader.CsvReader;
import io.jshmem.shaded.fastcsv.reader.FieldMismatchStrategy;
import io.jshmem.shaded.fastcsv.reader.RecordType;
import java.io.FilterReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parses the whole rows in a range of a file. The parser holds a field until it ends. So when a row grows long, a scanner
 * first runs ahead to see that it does end, and a quote that never closes costs no memory.
 */
final class RowReader implements ShareReader<List<String>> {
    private static final int LONG_ROW_CHARS = 1 << 20;

    private final InputFile file;
    private final Header header;
    private final long from;
    private final RangeReader text;
    private final Fields fields;
    private final Iterator<List<String>> rows;
    private @Nullable RowScanner scanner;

    /** About how many the parser has taken for its current row. */
    private long rowChars;

    RowReader(InputFile file, Charset charset, Header header, long from, long to) throws IOException {
        this.file = file;
        this.header = header;
        this.from = from;
        text = new RangeReader(file, charset, from, to);
        fields = new Fields();
        rows = CsvReader.builder()
                .fieldSeparator(header.separator())
                .allowUnclosedQuote(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(RowScanner.MAX_ROW_BYTES + LONG_ROW_CHARS)
                .build(fields, new Guarded())
                .iterator();
    }

    @Override
    public @Nullable List<String> next() throws IOException {
        List<String> row;
        try {
            row = rows.hasNext() ? rows.next() : null;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (CsvParseException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            requireWellFormed();
            throw e;
        }
        if (row != null && fields.count != header.fields()) {
            String cause = "the row has " + fields.count + (fields.count == 1 ? " field" : " fields")
                    + ", and the header " + header.fields() + ". A field that holds the separator '"
                    + header.separator() + "' or a line break needs quotes.";
            throw Places.error(file, from, fields.line - 1, cause);
        }
        return row;
    }

    @Override
    public void close() throws IOException {
        try (text) {
            if (scanner != null) {
                scanner.close();
            }
        }
    }

    /** Scans all that the parser has taken, and on to the end of that row. */
    private void requireWellFormed() throws IOException {
        if (scanner == null) {
            scanner = new RowScanner(file, header.separator(), from, CsvState.ROW_START);
        }
        scanner.advanceTo(text.position());
        RowScanner.Fault fault = scanner.takeFault();
        if (fault != null) {
            throw Places.error(file, fault.rowStart(), 0, fault.cause());
        }
    }

    private final class Guarded extends FilterReader {
        Guarded() {
            super(text);
        }

        @Override
        public int read(char[] chars, int at, int length) throws IOException {
            if (rowChars > LONG_ROW_CHARS) {
                requireWellFormed();
            }
            int count = text.read(chars, at, length);
            rowChars += count;
            return count;
        }
    }

    /** Makes strings only of the fields that were asked for, and no row of fields that are all empty. */
    private final class Fields extends CsvCallbackHandler<List<String>> {
        private final int[] places =
                header.places().stream().mapToInt(place -> place).toArray();
        private final boolean[] asked = new boolean[header.fields()];
        private final String[] byPlace = new String[header.fields()];
        private final String[] row = new String[places.length];
        private int count;
        private long line;
        private boolean empty;

        /** Whether the row is so far a line of spaces, as editors leave them. */
        private boolean blank;

        Fields() {
            for (int place : places) {
                asked[place] = true;
            }
        }

        @Override
        protected void beginRecord(long startingLine) {
            line = startingLine;
            count = 0;
            empty = true;
            rowChars = 0;
        }

        @Override
        protected void addField(char[] chars, int at, int length, boolean quoted) {
            if (count < asked.length && asked[count]) {
                byPlace[count] = new String(chars, at, length);
            }
            blank = count == 0 && !quoted && isBlank(chars, at, length);
            count++;
            empty &= length == 0;
        }

        @Override
        protected @Nullable List<String> buildRecord() {
            if (empty || count != asked.length) {
                return empty || blank ? null : List.of();
            }
            for (int i = 0; i < row.length; i++) {
                row[i] = byPlace[places[i]];
            }
            return List.of(row);
        }

        private static boolean isBlank(char[] chars, int at, int length) {
            for (int i = at; i < at + length; i++) {
                if (chars[i] != ' ' && chars[i] != '\t') {
                    return false;
                }
            }
            return true;
        }

        @Override
        protected RecordType getRecordType() {
            return RecordType.DATA;
        }

        @Override
        protected int getFieldCount() {
            return count;
        }

        @Override
        protected void setComment(char[] chars, int at, int length) {}

        @Override
        protected void setEmpty() {}
    }
}
