package io.jshmem.data.text;

import java.io.IOException;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * Unpacks a gzip file. That may have several parts, and the JDK takes whatever it cannot read as a later part's header
 * for the end. Here, as for {@code gzip -t}, only zeros may follow the last whole part.
 */
final class Unpacker extends GZIPInputStream {
    private static final int TRAILER_BYTES = 8;

    private final ListedBytes packed;

    /** Where the inflater's input ends in the file. */
    private long filledTo;

    Unpacker(ListedBytes packed) throws IOException {
        super(packed, 1 << 16);
        this.packed = packed;
    }

    @Override
    public int read(byte[] buffer, int at, int length) throws IOException {
        int count = super.read(buffer, at, length);
        if (count < 0) {
            requireOnlyZerosFrom(filledTo - inf.getRemaining() + TRAILER_BYTES);
        }
        return count;
    }

    @Override
    protected void fill() throws IOException {
        super.fill();
        filledTo = packed.position();
    }

    private void requireOnlyZerosFrom(long end) throws IOException {
        packed.seek(end);
        for (int count = packed.read(buf); count >= 0; count = packed.read(buf)) {
            for (int i = 0; i < count; i++) {
                if (buf[i] != 0) {
                    throw new ZipException("what follows byte offset " + end + " is no whole part");
                }
            }
        }
    }
}
