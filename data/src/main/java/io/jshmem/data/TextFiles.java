package io.jshmem.data;

import io.jshmem.Team;
import io.jshmem.data.text.Charsets;
import io.jshmem.data.text.FileShare;
import io.jshmem.data.text.LineReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Text files whose lines a team reads together. It is immutable.
 *
 * <p>A line ends at LF, CRLF or CR, or with its file, and may have up to 256 MiB. A file's leading byte-order mark is
 * dropped. A {@code .gz} file is unpacked, and goes whole to one member. A NUL shows that a file is not text, and is
 * an error. So is any change to a file while it is read, but for appending.
 */
public final class TextFiles {
    private final List<Path> paths;
    private final int headerLines;
    private final Charset charset;

    private TextFiles(List<Path> paths, int headerLines, Charset charset) {
        this.paths = paths;
        this.headerLines = headerLines;
        this.charset = charset;
    }

    /**
     * These files, in this order. A folder stands for its files by name, with runs of digits as numbers, and without those
     * that start with . or _. It must have one.
     */
    public static TextFiles of(Path... filesOrFolders) {
        return new TextFiles(List.of(filesOrFolders), 0, StandardCharsets.UTF_8);
    }

    /** The same files, without the first lines of each. */
    public TextFiles skipHeader(int lines) {
        if (lines < 0) {
            throw new IllegalArgumentException("TextFiles.skipHeader: the lines must be 0 or more, not " + lines);
        }
        return new TextFiles(paths, lines, charset);
    }

    /**
     * The same files, in another charset than UTF-8.
     *
     * @throws IllegalArgumentException if LF is not that one byte in it, as in UTF-16
     */
    public TextFiles charset(Charset charset) {
        if (!Charsets.keepsApart(charset, "\n\r")) {
            throw new IllegalArgumentException("TextFiles.charset: files in " + charset
                    + " cannot be split, since LF is not that one byte in it. Convert them to UTF-8.");
        }
        return new TextFiles(paths, headerLines, charset);
    }

    /**
     * Collective. This member's share of the lines, read as the stream asks for them. The shares are about equal in
     * bytes; joined in the members' order they are the files' lines. An error while reading, such as bytes that are not
     * in the charset, is this member's alone.
     */
    public Stream<String> lines(Team team) {
        String settings = "TextFiles.lines(" + charset + ", skipHeader " + headerLines + ")";
        List<FileShare> shares = Inputs.sharesOf(team, new Agreement(team, settings), paths);
        return ShareStream.of(
                team, "TextFiles.lines", shares, i -> LineReader.open(shares.get(i), charset, headerLines));
    }

    /**
     * Collective. Writes the members' lines to one file, in the members' order, as UTF-8 with LF after each, and
     * compressed if the name ends in {@code .gz}. It consumes and closes the stream.
     * The file is replaced whole, and a failure on any member keeps the old one.
     */
    public static void write(Team team, Path file, Stream<String> lines) {
        TextWrite.run(team, file, lines);
    }
}
