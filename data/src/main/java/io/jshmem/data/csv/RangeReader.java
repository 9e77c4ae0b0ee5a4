package io.jshmem.data.csv;

import io.jshmem.data.text.FileBytes;
import io.jshmem.data.text.InputFile;
import io.jshmem.data.text.NotText;
import java.io.IOException;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** The chars of a range of a file. Unlike an {@code InputStreamReader} it knows its byte offset, for errors. */
final class RangeReader extends Reader {
    private final InputFile file;
    private final FileBytes bytes;
    private final CharsetDecoder decoder;
    private final ByteBuffer buffer = ByteBuffer.wrap(new byte[1 << 16]).limit(0);
    private long filledTo;
    private long to;

    RangeReader(InputFile file, Charset charset, long from, long to) throws IOException {
        this.file = file;
        this.to = to;
        decoder = charset.newDecoder();
        bytes = new FileBytes(file, from);
        filledTo = from;
    }

    /** Lets it go on after it has reached its end. */
    void extendTo(long later) {
        to = later;
    }

    long position() {
        return filledTo - buffer.remaining();
    }

    @Override
    public int read(char[] chars, int at, int length) throws IOException {
        CharBuffer out = CharBuffer.wrap(chars, at, length);
        while (true) {
            CoderResult result = decoder.decode(buffer, out, false);
            if (out.position() > at || result.isOverflow()) {
                return out.position() - at;
            } else if (result.isError() || !fill()) {
                if (buffer.hasRemaining()) {
                    throw NotText.undecodable(file, decoder.charset(), position(), buffer.get(buffer.position()));
                }
                return -1;
            }
        }
    }

    @Override
    public void close() throws IOException {
        bytes.close();
    }

    @SuppressWarnings("ByteBufferBackingArray") // It wraps a whole array.
    private boolean fill() throws IOException {
        buffer.compact().flip();
        int room = Math.clamp(to - filledTo, 0, buffer.capacity() - buffer.limit());
        int count = room == 0 ? 0 : Math.max(0, bytes.read(buffer.array(), buffer.limit(), room));
        buffer.limit(buffer.limit() + count);
        filledTo += count;
        return count > 0;
    }
}
