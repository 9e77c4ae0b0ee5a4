package io.jshmem.data.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.data.cells.Element;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/** The file that says what a step holds. It is a stored format, which {@code docs/data.md} describes. */
public record Manifest(long step, List<Listed> arrays) {
    /** An array, and the CRC32C of its whole file. */
    public record Listed(NpyFile file, int crc) {}

    static final String FILE_NAME = "manifest";

    private static final int VERSION = 1;
    private static final int MAX_BYTES = 64 << 20;
    private static final Pattern FIRST_LINE = Pattern.compile("jshmem-checkpoint (\\d+)");
    private static final Pattern ARRAY_LINE = Pattern.compile("(?s)array (\\S+) (\\d{1,18}) ([0-9a-f]{8}) (.+)");

    public static IOException damaged(Path file, String finding) {
        return new IOException(file + " is damaged: " + finding
                + ". To go back to an earlier step, call restore(step), or move the folder " + file.getParent()
                + " away.");
    }

    public static Manifest read(Path folder, long step) throws IOException {
        Path file = folder.resolve(FILE_NAME);
        String text = textOf(file);
        List<String> lines = List.of(text.split("\n", -1));
        Matcher first = FIRST_LINE.matcher(lines.getFirst());
        if (first.matches() && !first.group(1).equals(Integer.toString(VERSION))) {
            throw new IOException(file + " has version " + first.group(1) + " of the format, and this release reads "
                    + VERSION + ". Use the release of jshmem that saved it, or a later one.");
        }
        String body = text.substring(0, text.lastIndexOf('\n', text.length() - 2) + 1);
        if (!first.matches() || lines.size() < 4 || !text.equals(sealed(body))) {
            throw damaged(file, "its lines do not match their checksum");
        } else if (!lines.get(1).equals("step " + step)) {
            throw damaged(file, "it belongs to " + lines.get(1) + ", so its folder was renamed");
        }
        List<Listed> arrays = new ArrayList<>();
        for (String line : lines.subList(2, lines.size() - 2)) {
            arrays.add(parse(line).orElseThrow(() -> damaged(file, "it has the line \"" + line + "\"")));
        }
        return new Manifest(step, arrays);
    }

    public Optional<NpyFile> find(String name) {
        return arrays.stream()
                .map(Listed::file)
                .filter(file -> file.name().equals(name))
                .findFirst();
    }

    void write(Path folder) throws IOException {
        StringBuilder body = new StringBuilder("jshmem-checkpoint " + VERSION + "\nstep " + step + "\n");
        for (Listed array : arrays) {
            NpyFile file = array.file;
            body.append("array " + file.type().descr() + " " + file.length() + " "
                    + HexFormat.of().toHexDigits(array.crc) + " " + file.name() + "\n");
        }
        try (FileChannel channel =
                FileChannel.open(folder.resolve(FILE_NAME), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            Durable.writeFully(channel, ByteBuffer.wrap(sealed(body.toString()).getBytes(UTF_8)), 0, folder);
            channel.force(false);
        }
    }

    private static String textOf(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES);
            if (bytes.length == MAX_BYTES) {
                throw damaged(file, "it is far too large for a manifest");
            }
            return new String(bytes, UTF_8);
        } catch (NoSuchFileException _) {
            throw damaged(file, "it is missing");
        }
    }

    private static Optional<Listed> parse(String line) {
        Matcher words = ARRAY_LINE.matcher(line);
        if (!words.matches() || !NpyFile.isName(words.group(4))) {
            return Optional.empty();
        }
        return Element.ofDescr(words.group(1))
                .map(type -> new NpyFile(words.group(4), type, Long.parseLong(words.group(2))))
                .map(file -> new Listed(file, HexFormat.fromHexDigits(words.group(3))));
    }

    private static String sealed(String body) {
        CRC32C crc = new CRC32C();
        crc.update(body.getBytes(UTF_8));
        return body + "crc32c " + HexFormat.of().toHexDigits((int) crc.getValue()) + "\n";
    }
}
