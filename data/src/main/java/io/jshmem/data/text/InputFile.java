package io.jshmem.data.text;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A file to read, as it was when it was listed.
 *
 * @param ends the checksum of {@link ListedBytes#checksumOfEnds}, in a file that this member is to read
 */
public record InputFile(Path path, BasicFileAttributes listed, long ends) {
    private static final Pattern NUMBER = Pattern.compile("0*(\\d+)");

    /** A folder stands for its files by name, without the hidden ones and markers such as {@code _SUCCESS}. */
    public static List<InputFile> list(List<Path> filesOrFolders) throws IOException {
        List<InputFile> files = new ArrayList<>();
        for (Path given : filesOrFolders) {
            for (Path path : Files.isDirectory(given) ? contentsOf(given) : List.of(given)) {
                if (Files.isDirectory(path)) {
                    throw new IOException(path + " is a subfolder, which is not searched. Name it, or its files.");
                }
                files.add(of(path));
            }
        }
        return files;
    }

    public static InputFile of(Path path) throws IOException {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new IOException(path + " is a folder, a pipe or a device, which cannot be split. Name a file.");
        }
        // An NFS client trusts its cached attributes until the file is opened.
        try (var _ = FileChannel.open(path)) {
            return new InputFile(path, Files.readAttributes(path, BasicFileAttributes.class), 0);
        }
    }

    public static boolean isCompressed(Path path) {
        return nameOf(path).toLowerCase(Locale.ROOT).endsWith(".gz");
    }

    public String name() {
        return nameOf(path);
    }

    public long size() {
        return listed.size();
    }

    public boolean isCompressed() {
        return isCompressed(path);
    }

    InputFile withEnds() throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            return new InputFile(path, listed, ListedBytes.checksumOfEnds(channel, size()));
        }
    }

    private static List<Path> contentsOf(Path folder) throws IOException {
        List<Path> files;
        try (Stream<Path> paths = Files.list(folder)) {
            files = paths.filter(path ->
                            !nameOf(path).startsWith(".") && !nameOf(path).startsWith("_"))
                    .map(path -> Map.entry(sortKeyOf(nameOf(path)), path))
                    .sorted(Comparator.comparing(Map.Entry::getKey))
                    .map(Map.Entry::getValue)
                    .toList();
        }
        if (files.isEmpty()) {
            throw new IOException("the folder " + folder
                    + " has no file to read. A file whose name starts with . or _ is read only if you name it.");
        }
        return files;
    }

    /** A number sorts by its length and then by its digits. The name itself settles 7 against 007. */
    private static String sortKeyOf(String name) {
        return NUMBER.matcher(name)
                        .replaceAll(number -> Matcher.quoteReplacement(
                                "0" + (char) number.group(1).length() + number.group(1)))
                + '\0'
                + name;
    }

    private static String nameOf(Path path) {
        return String.valueOf(path.getFileName());
    }
}
