package io.jshmem.data.csv;

/** Where a parser stands between two bytes. */
public enum CsvState {
    ROW_START,
    FIELD_START,
    UNQUOTED,
    QUOTED,
    /** After a quote in a quoted field. It has closed the field, unless another follows. */
    CLOSED;

    static final char QUOTE = '"';

    static boolean isBreak(byte b) {
        return b == '\n' || b == '\r';
    }

    CsvState after(byte b, char separator) {
        if (this == QUOTED) {
            return b == QUOTE ? CLOSED : QUOTED;
        } else if (b == QUOTE) {
            return this == UNQUOTED ? UNQUOTED : QUOTED;
        } else if (b == separator) {
            return FIELD_START;
        }
        return isBreak(b) ? ROW_START : UNQUOTED;
    }
}
