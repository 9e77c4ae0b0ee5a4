package io.jshmem.data.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the lines of a share of one file. It finds their ends among the bytes, and then decodes each by itself. */
public final class LineReader implements Closeable {
    private static final int MAX_LINE_BYTES = 256 << 20;
    private static final int READ_BYTES = 1 << 16;
    private static final char BYTE_ORDER_MARK = '\ufeff';
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101_0101_0101_0101L;

    private final FileShare share;
    private final Charset charset;
    private final FileBytes bytes;
    private byte[] buffer = new byte[READ_BYTES];

    /** The place in the file of the buffer's first byte. */
    private long base;

    /** The next line starts at {@code at}, and the buffer is filled up to {@code end}. */
    private int at;

    private int end;

    private LineReader(FileShare share, Charset charset) throws IOException {
        this.share = share;
        this.charset = charset;
        bytes = new FileBytes(share.file());
    }

    /** Whether lines can be found in this charset without decoding what comes before them. */
    public static boolean canSplit(Charset charset) {
        return charset.canEncode() && Arrays.equals("\n\r".getBytes(charset), new byte[] {'\n', '\r'});
    }

    public static LineReader open(FileShare share, Charset charset, int headerLines) throws IOException {
        LineReader reader = new LineReader(share, charset);
        try {
            reader.findFirstLine(headerLines);
            return reader;
        } catch (IOException | RuntimeException e) {
            reader.close();
            throw e;
        }
    }

    /** Null at the end of the share. */
    public @Nullable String next() throws IOException {
        if (base + at >= share.to()) {
            return null;
        }
        int stop = lineEnd(at);
        // A CR needs the byte after it.
        if (stop >= end - 1) {
            stop = bufferLine();
            if (at == end) {
                return null;
            }
        }
        String line = new String(buffer, at, stop - at, charset);
        if (line.indexOf('\ufffd') >= 0) {
            requireValid(stop);
        }
        passBreak(stop);
        return line;
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }

    /** Every member reads the header, which may reach into its share. */
    private void findFirstLine(int headerLines) throws IOException {
        passByteOrderMark();
        for (int i = 0; i < headerLines && base + at < share.to() && (at < end || fill()); i++) {
            passLine();
        }
        if (base + at < share.from()) {
            // From one byte earlier, a line that starts just at the share's first byte is not passed over.
            base = share.from() - 1;
            at = 0;
            end = 0;
            bytes.seek(base);
            passLine();
        }
    }

    private void passByteOrderMark() throws IOException {
        byte[] mark = String.valueOf(BYTE_ORDER_MARK)
                .getBytes(charset.newEncoder().canEncode(BYTE_ORDER_MARK) ? charset : UTF_8);
        boolean more = true;
        while (more && end < mark.length) {
            more = fill();
        }
        if (startsWith(mark)) {
            at = mark.length;
        } else if (startsWith((byte) 0xff, (byte) 0xfe) || startsWith((byte) 0xfe, (byte) 0xff)) {
            throw new IOException(share.file().path() + " is not in the charset " + charset
                    + ": at byte offset 0 it has the mark of UTF-16, which cannot be split. Save it as UTF-8.");
        }
    }

    private boolean startsWith(byte... prefix) {
        return Arrays.equals(buffer, 0, Math.min(end, prefix.length), prefix, 0, prefix.length);
    }

    /** Passes a line without holding it, and gives up at the end of the share. */
    private void passLine() throws IOException {
        at = lineEnd(at);
        while (at == end && base + at < share.to() && fill()) {
            at = lineEnd(at);
        }
        if (at == end - 1) {
            fill();
        }
        passBreak(at);
    }

    private void passBreak(int stop) {
        boolean crlf = stop + 1 < end && buffer[stop] == '\r' && buffer[stop + 1] == '\n';
        at = Math.min(end, stop + (crlf ? 2 : 1));
    }

    /** Reads until the buffer holds the next line and its whole break, and returns where the line stops. */
    private int bufferLine() throws IOException {
        int length = lineEnd(at) - at;
        while (at + length >= end - 1 && length <= MAX_LINE_BYTES && fill()) {
            length = lineEnd(at + length) - at;
        }
        if (length > MAX_LINE_BYTES) {
            throw new IOException(share.file().path() + " has a line of more than 256 MiB, the limit, at byte offset "
                    + (base + at) + ". Is it a text file?");
        }
        return at + length;
    }

    /** The first CR or LF, or the end of the buffer. It tests eight bytes at a time for a zero after an xor. */
    private int lineEnd(int from) {
        int i = from;
        while (i <= end - Long.BYTES) {
            long word = (long) WORD.get(buffer, i);
            long lf = word ^ ('\n' * ONES);
            long cr = word ^ ('\r' * ONES);
            long found = (((lf - ONES) & ~lf) | ((cr - ONES) & ~cr)) & (ONES << 7);
            if (found != 0) {
                return i + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
            i += Long.BYTES;
        }
        while (i < end && buffer[i] != '\n' && buffer[i] != '\r') {
            i++;
        }
        return i;
    }

    /** Drops what lies before the next line, and reads more. False at the end of the file. */
    private boolean fill() throws IOException {
        if (at > 0) {
            System.arraycopy(buffer, at, buffer, 0, end - at);
            base += at;
            end -= at;
            at = 0;
        } else if (end == buffer.length) {
            buffer = Arrays.copyOf(buffer, end < MAX_LINE_BYTES / 2 ? 2 * end : MAX_LINE_BYTES + READ_BYTES);
        }
        int count = bytes.read(buffer, end, Math.min(READ_BYTES, buffer.length - end));
        end += Math.max(count, 0);
        return count >= 0;
    }

    /** The line has the char that stands for bad bytes, but the file may really hold that one. */
    private void requireValid(int stop) throws IOException {
        ByteBuffer line = ByteBuffer.wrap(buffer, at, stop - at);
        try {
            var _ = charset.newDecoder().decode(line);
        } catch (CharacterCodingException e) {
            throw new IOException(
                    String.format(
                            Locale.ROOT,
                            "%s is not in the charset %s: at byte offset %d%s it has 0x%02x. Name its charset, as in"
                                    + " TextFiles.of(...).charset(Charset.forName(\"windows-1252\")).",
                            share.file().path(),
                            charset,
                            base + line.position(),
                            share.file().isCompressed() ? " after unpacking" : "",
                            buffer[line.position()]),
                    e);
        }
    }
}
