package io.jshmem.data.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.zip.CRC32C;

/** One array of a step, in version 1.0 of NumPy's format: a header of 128 bytes, and then the elements. */
public record NpyFile(String name, NpyType type, long length) {
    static final String SUFFIX = ".npy";

    private static final int HEADER_BYTES = 128;
    private static final int BUFFER_BYTES = 1 << 18;
    private static final int MAX_NAME_BYTES = 200;

    /** Whether the name stays in its folder, and on its line of a manifest. */
    public static boolean isName(String name) {
        return !name.isEmpty()
                && !name.startsWith(".")
                && name.getBytes(UTF_8).length <= MAX_NAME_BYTES
                && UTF_8.newEncoder().canEncode(name)
                && name.chars().noneMatch(c -> c == '/' || c == '\\' || Character.isISOControl(c));
    }

    public Path in(Path step) {
        return step.resolve(name + SUFFIX);
    }

    public long bytes() {
        return HEADER_BYTES + length * type.bytes();
    }

    public String describe() {
        return type.describe(length);
    }

    /** Makes the file, with its header alone. */
    public void create(Path step) throws IOException {
        Files.write(in(step), header(), StandardOpenOption.CREATE_NEW);
    }

    public Checksum headerChecksum() {
        CRC32C crc = new CRC32C();
        crc.update(header());
        return new Checksum((int) crc.getValue(), HEADER_BYTES);
    }

    /** Writes the first {@code count} elements of an array from the index {@code start} on, and syncs the file. */
    public Checksum write(Path step, long start, Object array, int count) throws IOException {
        CRC32C crc = new CRC32C();
        try (FileChannel channel = FileChannel.open(in(step), StandardOpenOption.WRITE);
                Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(BUFFER_BYTES, Long.BYTES);
            channel.position(HEADER_BYTES + start * type.bytes());
            for (int done = 0; done < count; ) {
                int now = Math.min(count - done, BUFFER_BYTES / type.bytes());
                MemorySegment.copy(array, done, buffer, type.layout, 0, now);
                ByteBuffer bytes = buffer.asByteBuffer().limit(now * type.bytes());
                crc.update(bytes);
                Durable.writeFully(channel, bytes.rewind());
                done += now;
            }
            channel.force(false);
        } catch (NoSuchFileException e) {
            throw Durable.notShared(in(step), e);
        } catch (IOException e) {
            throw new IOException("cannot write " + in(step) + ": " + e, e);
        }
        return new Checksum((int) crc.getValue(), (long) count * type.bytes());
    }

    /** Checks the file's size, and checksums a range of its bytes. */
    public Checksum checksum(Path step, long from, long count) throws IOException {
        CRC32C crc = new CRC32C();
        try (FileChannel channel = open(step);
                Arena arena = Arena.ofConfined()) {
            ByteBuffer buffer = arena.allocate(BUFFER_BYTES).asByteBuffer();
            channel.position(from);
            for (long left = count; left > 0; left -= BUFFER_BYTES) {
                readFully(step, channel, buffer.clear().limit((int) Math.min(left, BUFFER_BYTES)));
                crc.update(buffer.flip());
            }
        }
        return new Checksum((int) crc.getValue(), count);
    }

    /** Fills the first {@code count} elements of an array from the index {@code start} on. */
    public void read(Path step, long start, Object array, int count) throws IOException {
        try (FileChannel channel = open(step);
                Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(BUFFER_BYTES, Long.BYTES);
            channel.position(HEADER_BYTES + start * type.bytes());
            for (int done = 0; done < count; ) {
                int now = Math.min(count - done, BUFFER_BYTES / type.bytes());
                readFully(step, channel, buffer.asByteBuffer().limit(now * type.bytes()));
                MemorySegment.copy(buffer, type.layout, 0, array, done, now);
                done += now;
            }
        }
    }

    private FileChannel open(Path step) throws IOException {
        try {
            long size = Files.size(in(step));
            if (size != bytes()) {
                throw Manifest.damaged(in(step), "it has " + size + " bytes, and was saved with " + bytes());
            }
            return FileChannel.open(in(step));
        } catch (NoSuchFileException _) {
            throw Manifest.damaged(in(step), "it is missing");
        }
    }

    private void readFully(Path step, FileChannel channel, ByteBuffer buffer) throws IOException {
        while (buffer.hasRemaining()) {
            if (channel.read(buffer) < 0) {
                throw Manifest.damaged(in(step), "it shrank while it was read");
            }
        }
    }

    private byte[] header() {
        // The magic word, the version, and the length of the rest as a little-endian short.
        String start = "\u0093NUMPY\1\0" + (char) (HEADER_BYTES - 10) + "\0";
        String text = start + "{'descr': '" + type.descr + "', 'fortran_order': False, 'shape': (" + length + ",), }";
        return (text + " ".repeat(HEADER_BYTES - 1 - text.length()) + "\n").getBytes(ISO_8859_1);
    }
}
