package io.jshmem.data.text;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.zip.CRC32C;

/**
 * The bytes that a file had on disk when it was listed. Each read is followed by a look at the file's attributes, so no
 * byte of another version is handed out. A file may grow, as a log does.
 */
public final class ListedBytes extends InputStream {
    private static final int END_BYTES = 1 << 16;

    private final InputFile file;
    private final FileChannel channel;
    private BasicFileAttributes accepted;
    private long position;

    public ListedBytes(InputFile file) throws IOException {
        this.file = file;
        accepted = file.listed();
        try {
            channel = FileChannel.open(file.path());
        } catch (NoSuchFileException _) {
            throw changed("was removed");
        }
    }

    /** Of the start and the end of a file's first {@code size} bytes. It tells a longer rewrite from an append. */
    static long checksumOfEnds(FileChannel channel, long size) throws IOException {
        CRC32C crc = new CRC32C();
        ByteBuffer end = ByteBuffer.allocate((int) Math.min(size, END_BYTES));
        for (long at : new long[] {0, size - end.capacity()}) {
            end.clear();
            while (end.hasRemaining() && channel.read(end, at + end.position()) >= 0) {}
            crc.update(end.flip());
        }
        return crc.getValue();
    }

    public void seek(long to) {
        position = to;
    }

    long position() {
        return position;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] buffer, int at, int length) throws IOException {
        int wanted = Math.clamp(file.size() - position, 0, length);
        int count = channel.read(ByteBuffer.wrap(buffer, at, wanted), position);
        requireUnchanged();
        if (count < 0) {
            throw changed("shrank from " + file.size() + " to " + channel.size() + " bytes");
        }
        position += count;
        return count == 0 && length > 0 ? -1 : count;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private void requireUnchanged() throws IOException {
        BasicFileAttributes now;
        try {
            now = Files.readAttributes(file.path(), BasicFileAttributes.class);
        } catch (NoSuchFileException _) {
            throw changed("was removed");
        }
        if (!Objects.equals(now.fileKey(), accepted.fileKey())) {
            throw changed("was replaced");
        } else if (now.size() < file.size()) {
            throw changed("shrank from " + file.size() + " to " + now.size() + " bytes");
        } else if (now.size() != accepted.size() || !now.lastModifiedTime().equals(accepted.lastModifiedTime())) {
            if (now.size() == file.size() || checksumOfEnds(channel, file.size()) != file.ends()) {
                throw changed("was rewritten");
            }
            accepted = now;
        }
    }

    private IOException changed(String how) {
        return new IOException(
                file.path() + " " + how + " while it was read. Keep writers away from it, or read a copy.");
    }
}
