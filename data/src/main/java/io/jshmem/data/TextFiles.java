package io.jshmem.data;

import io.jshmem.Team;
import io.jshmem.data.text.FileShare;
import io.jshmem.data.text.InputFile;
import io.jshmem.data.text.LineReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Text files whose lines a team reads together. It is immutable.
 *
 * <p>A line ends at LF, CRLF or CR, or with its file, and may have up to 256 MiB. A file's leading byte-order mark is
 * dropped. A {@code .gz} file is unpacked, and goes whole to one member.
 */
public final class TextFiles {
    /** A file as one member sees it. The path may differ among members, as with mounts or working folders. */
    private record Sighting(String name, long size) {
        @Override
        public String toString() {
            return name + " of " + size + " bytes";
        }
    }

    /** The files are null if that member could not list them. */
    private record Listing(int pe, @Nullable List<Sighting> files) {}

    private final List<Path> paths;
    private final int headerLines;
    private final Charset charset;

    private TextFiles(List<Path> paths, int headerLines, Charset charset) {
        this.paths = paths;
        this.headerLines = headerLines;
        this.charset = charset;
    }

    /** These files, in this order. A folder stands for its files by name, without those that start with . or _. */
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
        if (!LineReader.canSplit(charset)) {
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
        List<InputFile> files = listAlike(team, new Agreement(team, settings));
        Partition bytes = Partition.blocks(team, FileShare.lengthOf(files));
        List<FileShare> shares = FileShare.within(files, bytes.start(), bytes.count(team.myPe()));
        ShareOfLines lines = new ShareOfLines(
                shares, charset, headerLines, team.myPe(), new Agreement(team, "TextFiles.lines")::failure);
        return StreamSupport.stream(lines, false).onClose(lines::close);
    }

    /**
     * Collective. Writes the members' lines to one file, in the members' order, as UTF-8 with LF after each. It consumes
     * and closes the stream. The file is replaced whole, and a failure on any member keeps the old one.
     */
    public static void write(Team team, Path file, Stream<String> lines) {
        JointWrite.run(team, file, lines);
    }

    private List<InputFile> listAlike(Team team, Agreement call) {
        List<InputFile> files;
        try {
            files = InputFile.list(paths);
        } catch (IOException | UncheckedIOException e) {
            Listing other = firstListing(team, null);
            return call.get(() -> {
                throw new IOException(
                        "cannot read the input: " + (e.getClass() == IOException.class ? e.getMessage() : e)
                                + (other.files == null ? "" : ". PE " + other.pe + " can; all PEs must see the files."),
                        e);
            });
        }
        List<Sighting> mine = files.stream()
                .map(file -> new Sighting(file.name(), file.size()))
                .toList();
        Listing first = firstListing(team, mine);
        call.run(() -> requireAlike(files, mine, first));
        return files;
    }

    private static Listing firstListing(Team team, @Nullable List<Sighting> mine) {
        return team.values(Listing.class).allReduce(new Listing(team.myPe(), mine), (a, b) -> a.files != null ? a : b);
    }

    private static void requireAlike(List<InputFile> files, List<Sighting> mine, Listing first) throws IOException {
        List<Sighting> theirs = Objects.requireNonNull(first.files);
        for (int i = 0; i < Math.max(mine.size(), theirs.size()); i++) {
            Sighting our = i < mine.size() ? mine.get(i) : null;
            Sighting their = i < theirs.size() ? theirs.get(i) : null;
            if (our == null || their == null || !our.equals(their)) {
                throw new IOException("this PE sees "
                        + (our == null ? "no more files" : files.get(i).path() + " of " + our.size + " bytes")
                        + " where PE " + first.pe + " sees " + (their == null ? "no more files" : their)
                        + ". All PEs must see the same files, and nobody may be writing them.");
            }
        }
    }
}
