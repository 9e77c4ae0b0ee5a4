package io.jshmem.data.csv;

import io.jshmem.data.text.FileBytes;
import io.jshmem.data.text.InputFile;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Finds where rows start, from a place whose state is known. It holds none of them. A blank line is no row. */
final class RowScanner implements Closeable {
    static final int MAX_ROW_BYTES = 64 << 20;

    /** The first malformed row that was passed. */
    record Fault(long rowStart, String cause) {}

    private final FileBytes bytes;
    private final char separator;
    private final byte[] buffer = new byte[8192];
    private int at;
    private int end;
    private long position;
    private CsvState state;
    private long rowStart;
    private boolean ended;
    private @Nullable Fault fault;

    RowScanner(InputFile file, char separator, long from, CsvState state) throws IOException {
        bytes = new FileBytes(file, from);
        this.separator = separator;
        this.state = state;
        position = from;
        rowStart = from;
    }

    /** Moves on to the first row that starts at or after the target, unless it {@link #hasEnded} before. */
    long advanceTo(long target) throws IOException {
        while (!ended && (at < end || fill())) {
            byte next = buffer[at];
            if (state == CsvState.ROW_START) {
                if (position >= target && !CsvState.isBreak(next)) {
                    break;
                }
                rowStart = position;
            }
            pass(next);
        }
        return position;
    }

    /** At the end of the file, or in a row that is too long. */
    boolean hasEnded() {
        return ended;
    }

    /** Forgets it too. */
    @Nullable
    Fault takeFault() {
        Fault first = fault;
        fault = null;
        return first;
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }

    private void pass(byte next) {
        CsvState before = state;
        state = before.after(next, separator);
        at++;
        position++;
        if (before == CsvState.CLOSED && state == CsvState.UNQUOTED) {
            note("text follows a field's closing quote. Inside quotes, a quote is written as two; or one is missing.");
        } else if (state != CsvState.ROW_START && position - rowStart > MAX_ROW_BYTES) {
            ended = true;
            note(
                    state == CsvState.QUOTED
                            ? "a quote never closes within 64 MiB, the limit for a row. Close it, or remove it."
                            : "the row has more than 64 MiB, the limit. Is this a CSV file?");
        }
    }

    private boolean fill() throws IOException {
        at = 0;
        end = bytes.read(buffer, 0, buffer.length);
        ended = end < 0;
        if (ended && state == CsvState.QUOTED) {
            note("a quote never closes. Close it or remove it, unless the file is cut short.");
        }
        return !ended;
    }

    private void note(String cause) {
        if (fault == null) {
            fault = new Fault(rowStart, cause);
        }
    }
}
