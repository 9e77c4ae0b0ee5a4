package io.jshmem.data.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.data.cells.Element;
import io.jshmem.data.text.InputFile;
import io.jshmem.data.text.ListedBytes;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** One array of a step, as the manifest knows it. Its shape stands in its file's header. */
public record NpyFile(String name, Element type, long length) {
    static final String SUFFIX = ".npy";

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
        return NpyHeader.WRITTEN_BYTES + length * type.bytes();
    }

    /** Checks that the file is there, with its size. */
    public InputFile find(Path step) throws IOException {
        try {
            InputFile file = InputFile.of(in(step));
            if (file.size() != bytes()) {
                throw Manifest.damaged(in(step), "it has " + file.size() + " bytes, and was saved with " + bytes());
            }
            return file;
        } catch (NoSuchFileException _) {
            throw Manifest.damaged(in(step), "it is missing");
        }
    }

    public Checksum checksum(Path step, long from, long count) throws IOException {
        CRC32C crc = new CRC32C();
        byte[] buffer = new byte[(int) Math.min(count, BUFFER_BYTES)];
        try (ListedBytes bytes = new ListedBytes(find(step))) {
            bytes.seek(from);
            for (long left = count; left > 0; left -= buffer.length) {
                crc.update(buffer, 0, bytes.readNBytes(buffer, 0, (int) Math.min(left, buffer.length)));
            }
        }
        return new Checksum((int) crc.getValue(), count);
    }
}
