package io.jshmem.data.text;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads the lines of a share of one file. It finds their ends among the bytes, and then decodes each by itself. */
public final class LineReader implements ShareReader<String> {
    private static final int MAX_LINE_BYTES = 256 << 20;
    private static final int READ_BYTES = 1 << 16;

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
        bytes = new FileBytes(share.file(), 0);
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

    @Override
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
        while (end < Charsets.MARK_BYTES && fill()) {}
        at = Charsets.markLength(share.file(), charset, buffer, end);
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

    /** The first CR or LF, or the end of the buffer. */
    private int lineEnd(int from) {
        return ByteSearch.first(buffer, from, end, '\n', '\r');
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
        } catch (CharacterCodingException _) {
            throw NotText.undecodable(share.file(), charset, base + line.position(), buffer[line.position()]);
        }
    }
}
