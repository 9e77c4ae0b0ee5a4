package io.jshmem.data.csv;

import io.jshmem.data.text.InputFile;
import io.jshmem.data.text.ListedBytes;
import java.io.IOException;
import java.util.function.UnaryOperator;

/**
 * What some bytes do to a parser: the state at their end, for each state at their start.
 *
 * @param ends the ordinals of those, four bits each
 */
@SuppressWarnings("EnumOrdinal")
public record Transition(int ends) {
    private static final CsvState[] STATES = CsvState.values();
    private static final int READ_BYTES = 1 << 16;

    /** That of no bytes. */
    public static final Transition NONE = of(state -> state);

    static Transition always(CsvState end) {
        return of(_ -> end);
    }

    /**
     * Reads a range backwards, and only until what lies before makes no difference. That is usually so at the first
     * closing quote.
     */
    static Transition of(InputFile file, char separator, long from, long to) throws IOException {
        Transition suffix = NONE;
        byte[] buffer = new byte[READ_BYTES];
        long withoutQuote = 0;
        try (ListedBytes bytes = new ListedBytes(file)) {
            for (long end = to; end > from; end -= READ_BYTES) {
                int count = (int) Math.min(end - from, READ_BYTES);
                bytes.seek(end - count);
                bytes.readNBytes(buffer, 0, count);
                for (int i = count - 1; i >= 0; ) {
                    byte last = buffer[i];
                    suffix = of(state -> state.after(last, separator)).then(suffix);
                    if (suffix.ends == always(suffix.apply(CsvState.QUOTED)).ends) {
                        return suffix;
                    }
                    // Of bytes with no quote among them, only the last counts.
                    int next = last == CsvState.QUOTE ? i - 1 : lastQuote(buffer, i);
                    withoutQuote = last == CsvState.QUOTE ? 0 : withoutQuote + i - next;
                    i = next;
                }
                if (withoutQuote > RowScanner.MAX_ROW_BYTES) {
                    // Inside quotes this would be too long a row, which the member that reads its start refuses.
                    return always(suffix.apply(CsvState.UNQUOTED));
                }
            }
        }
        return suffix;
    }

    public CsvState apply(CsvState start) {
        return STATES[ends >>> (4 * start.ordinal()) & 0xf];
    }

    public Transition then(Transition later) {
        return of(state -> later.apply(apply(state)));
    }

    private static Transition of(UnaryOperator<CsvState> function) {
        int ends = 0;
        for (CsvState start : STATES) {
            ends |= function.apply(start).ordinal() << (4 * start.ordinal());
        }
        return new Transition(ends);
    }

    private static int lastQuote(byte[] buffer, int before) {
        int i = before - 1;
        while (i >= 0 && buffer[i] != CsvState.QUOTE) {
            i--;
        }
        return i;
    }
}
