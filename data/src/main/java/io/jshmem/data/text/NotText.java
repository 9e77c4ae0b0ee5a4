package io.jshmem.data.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** The errors for a file that is not the text it was taken for. Its first bytes often tell what it is instead. */
public final class NotText {
    /** The pattern matches the file's first bytes, as Latin-1. */
    private record Kind(String pattern, String advice) {}

    private static final int HEAD_BYTES = 512;
    private static final List<Kind> KINDS = List.of(
            new Kind(".{257}ustar", "a tar archive. Unpack it, and name its folder."),
            new Kind("PK\\x03\\x04", "a zip archive, or a workbook. Unpack it, or export it as CSV."),
            new Kind("7z\\xbc\\xaf|Rar!\\x1a", "a 7z or rar archive. Unpack it, and name its folder."),
            new Kind("\\x1f\\x8b", "compressed with gzip. That is unpacked once, if the name ends in .gz."),
            new Kind(
                    "BZh\\d1AY|\\xfd7zXZ|\\x28\\xb5\\x2f\\xfd|\\x04\\x22\\x4d\\x18",
                    "compressed with bzip2, xz, zstd or lz4. Unpack it, or compress it with gzip."),
            new Kind("PAR1|\\xd0\\xcf\\x11\\xe0|SQLite format", "Parquet, a workbook or a database. Export it as CSV."),
            new Kind(
                    "\\xff\\xfe|\\x00{0,2}\\xfe\\xff|\\x00{0,3}([^\\x00]\\x00{1,3}){2}",
                    "UTF-16 or UTF-32, which cannot be split. Save it as UTF-8."));

    private NotText() {}

    static IOException nul(InputFile file, long offset) throws IOException {
        return new IOException(file.path() + " is not text: it has a NUL" + at(file, offset) + ". "
                + kindOf(file).orElse("Is it an archive, compressed, in UTF-16, or damaged?"));
    }

    /** For a byte that is not in the charset. */
    public static IOException undecodable(InputFile file, Charset charset, long offset, byte found) throws IOException {
        return new IOException(file.path() + " is not in the charset " + charset + ":" + at(file, offset) + " it has 0x"
                + HexFormat.of().toHexDigits(found) + ". "
                + kindOf(file).orElse("Name its charset, as in .charset(Charset.forName(\"windows-1252\"))."));
    }

    private static String at(InputFile file, long offset) {
        return " at byte offset " + offset + (file.isCompressed() ? " after unpacking" : "");
    }

    private static Optional<String> kindOf(InputFile file) throws IOException {
        String head = new String(FileBytes.head(file, HEAD_BYTES), ISO_8859_1);
        return KINDS.stream()
                .filter(kind -> head.matches("(?s)(" + kind.pattern + ").*"))
                .findFirst()
                .map(kind -> "It seems to be " + kind.advice);
    }
}
