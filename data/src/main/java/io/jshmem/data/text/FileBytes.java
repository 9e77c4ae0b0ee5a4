package io.jshmem.data.text;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** The bytes of a text file, unpacked if it is compressed. A read stops short of a NUL, and the next one fails. */
public final class FileBytes implements Closeable {
    private final InputFile file;
    private final ListedBytes onDisk;
    private @Nullable Unpacker unpacker;
    private long unpacked;
    private long position;
    private boolean atNul;

    public FileBytes(InputFile file, long from) throws IOException {
        this.file = file;
        onDisk = new ListedBytes(file);
        position = from;
    }

    /** Up to so many of a file's first bytes, NULs too. */
    public static byte[] head(InputFile file, int length) throws IOException {
        try (FileBytes bytes = new FileBytes(file, 0)) {
            try {
                return bytes.source().readNBytes(length);
            } catch (EOFException | ZipException e) {
                throw bytes.damaged(e);
            }
        }
    }

    /** In a compressed file, only forwards. */
    void seek(long to) {
        position = to;
        atNul = false;
    }

    /** Returns -1 at the end. */
    public int read(byte[] buffer, int at, int length) throws IOException {
        int count;
        try {
            count = atNul ? 0 : source().read(buffer, at, length);
        } catch (EOFException | ZipException e) {
            throw damaged(e);
        }
        if (count < 0) {
            return -1;
        }
        unpacked += count;
        int text = ByteSearch.first(buffer, at, at + count, 0, 0) - at;
        atNul |= text < count;
        if (atNul && text == 0) {
            throw NotText.nul(file, position);
        }
        position += text;
        return text;
    }

    @Override
    public void close() throws IOException {
        try (onDisk) {
            if (unpacker != null) {
                unpacker.close();
            }
        }
    }

    private InputStream source() throws IOException {
        if (!file.isCompressed()) {
            onDisk.seek(position);
            return onDisk;
        }
        if (unpacker == null) {
            unpacker = new Unpacker(onDisk);
        }
        unpacker.skipNBytes(position - unpacked);
        unpacked = position;
        return unpacker;
    }

    private IOException damaged(IOException cause) {
        return new IOException(file.path() + " is cut short, damaged or not in gzip's format: " + cause, cause);
    }
}
