package io.jshmem.data.csv;

import io.jshmem.data.text.FileBytes;
import io.jshmem.data.text.InputFile;
import java.io.IOException;

/** Errors that name a line. Only a member that meets one counts the lines before its share. */
final class Places {
    /** Further into a file, counting would delay the error by more than a few seconds. */
    private static final long MAX_COUNTED_BYTES = 2L << 30;

    private Places() {}

    /** For the row that starts so many lines after a byte offset. */
    static IOException error(InputFile file, long offset, long lines, String cause) throws IOException {
        String place = offset > MAX_COUNTED_BYTES
                ? "line " + (lines + 1) + " from byte offset " + offset + " on"
                : "line " + (linesBefore(file, offset) + lines + 1);
        return new IOException(file.path() + ", " + place + ": " + cause);
    }

    private static long linesBefore(InputFile file, long offset) throws IOException {
        byte[] buffer = new byte[1 << 16];
        long lines = 0;
        byte previous = 0;
        try (FileBytes bytes = new FileBytes(file, 0)) {
            for (long left = offset, count = 0; left > 0 && count >= 0; left -= count) {
                count = bytes.read(buffer, 0, (int) Math.min(left, buffer.length));
                for (int i = 0; i < count; i++) {
                    lines += buffer[i] == '\r' || (buffer[i] == '\n' && previous != '\r') ? 1 : 0;
                    previous = buffer[i];
                }
            }
        }
        return lines;
    }
}
