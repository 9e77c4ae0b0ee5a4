package io.jshmem.data.text;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** The bytes of a file, unpacked if it is compressed. It makes an error of every end that comes too early. */
final class FileBytes implements Closeable {
    private final InputFile file;
    private final FileChannel channel;
    private @Nullable Unpacker unpacker;
    private long position;

    FileBytes(InputFile file) throws IOException {
        this.file = file;
        channel = FileChannel.open(file.path());
    }

    /** Only for a file that is not compressed. */
    void seek(long to) {
        position = to;
    }

    /** Returns -1 at the end. */
    int read(byte[] buffer, int at, int length) throws IOException {
        if (file.isCompressed()) {
            return unpack(buffer, at, length);
        } else if (position >= file.size()) {
            return -1;
        }
        int count = channel.read(ByteBuffer.wrap(buffer, at, (int) Math.min(length, file.size() - position)), position);
        if (count < 0) {
            throw shrank();
        }
        position += count;
        return count;
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            if (unpacker != null) {
                unpacker.close();
            }
        }
    }

    private int unpack(byte[] buffer, int at, int length) throws IOException {
        try {
            if (unpacker == null) {
                unpacker = new Unpacker(channel);
            }
            int count = unpacker.read(buffer, at, length);
            if (count < 0) {
                requireWholeLastPart(unpacker);
            }
            return count;
        } catch (EOFException | ZipException e) {
            throw channel.size() < file.size()
                    ? shrank()
                    : new IOException(file.path() + " is cut short, damaged or not in gzip's format: " + e, e);
        }
    }

    /**
     * A gzip file may have several parts, and the JDK takes a cut in a later part's header for the end. A whole file
     * ends with the size of its last part.
     */
    private void requireWholeLastPart(Unpacker finished) throws IOException {
        ByteBuffer last = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        if (channel.read(last, Math.max(0, file.size() - Integer.BYTES)) != Integer.BYTES
                || last.getInt(0) != finished.lastPartSize()) {
            throw new EOFException("stray bytes follow its last whole part");
        }
    }

    private IOException shrank() throws IOException {
        return new IOException(file.path() + " shrank from " + file.size() + " to " + channel.size()
                + " bytes while it was read. Keep writers away from it.");
    }

    private static final class Unpacker extends GZIPInputStream {
        Unpacker(FileChannel channel) throws IOException {
            super(Channels.newInputStream(channel), 1 << 16);
        }

        int lastPartSize() {
            return (int) inf.getBytesWritten();
        }
    }
}
