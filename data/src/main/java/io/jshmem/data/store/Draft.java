package io.jshmem.data.store;

import static io.jshmem.data.store.Durable.isUnix;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32C;

/**
 * The hidden file that grows beside a target, and then takes its place. Renaming differs from writing in place where the
 * old file has links or another owner. So a draft either ends up as {@link Files#write} would leave things, or is refused.
 */
public final class Draft {
    /** Linux's limit. */
    private static final int MAX_LINKS = 40;

    private Draft() {}

    /** An NFS client may still know an earlier file by a name, so no draft's name is used twice. */
    static String freshSuffix() {
        return "-" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }

    /** The file that a name leads to, which need not exist. */
    public static Path targetOf(Path file) throws IOException {
        Path target = file.toAbsolutePath();
        for (int links = 0; Files.isSymbolicLink(target); links++) {
            if (Durable.folderOf(target).toRealPath().startsWith("/proc")) {
                throw new IOException(
                        file + " stands for a stream that is open, which cannot be replaced. Name a file.");
            } else if (links == MAX_LINKS) {
                throw new IOException(file + " is a loop of symbolic links. Name a file.");
            }
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        Path folder = Durable.folderOf(target);
        if (!Files.isDirectory(folder)) {
            throw new IOException("cannot write " + file + ": there is no folder " + folder + ". Create it first.");
        } else if (Files.exists(target)) {
            requireReplaceable(file, target);
        }
        return target;
    }

    /** Clears the target's drafts that killed jobs have left, makes an empty one, and returns its name. */
    public static String create(Path target) throws IOException {
        CRC32C crc = new CRC32C();
        crc.update(String.valueOf(target.getFileName()).getBytes(UTF_8));
        String prefix = ".jshmem-" + HexFormat.of().toHexDigits((int) crc.getValue());
        try (DirectoryStream<Path> stale = Files.newDirectoryStream(Durable.folderOf(target), prefix + "-*.tmp*")) {
            stale.forEach(Draft::discard);
        } catch (IOException | DirectoryIteratorException _) {
            // A folder that cannot be listed can still be written.
        }
        String name = prefix + freshSuffix() + ".tmp";
        if (Files.exists(target) && isUnix(target)) {
            createLike(target, target.resolveSibling(name));
        } else {
            Files.createFile(target.resolveSibling(name));
        }
        return name;
    }

    /** A member's private file beside a draft. It has no name once it is open. */
    public static FileChannel openSpool(Path draft, int pe) throws IOException {
        Path spool = draft.resolveSibling(draft.getFileName() + "." + pe);
        Durable.openShared(draft, WRITE).close();
        return FileChannel.open(spool, Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE), ownerOnly(spool));
    }

    public static void discard(Path draft) {
        try {
            Files.deleteIfExists(draft);
        } catch (IOException _) {
            // It is in nobody's way, and the next write tries again.
        }
    }

    private static void requireReplaceable(Path file, Path target) throws IOException {
        if (!Files.isRegularFile(target)) {
            throw new IOException(file + " is a folder, a pipe or a device. Name a file.");
        } else if (!Files.isWritable(target)) {
            throw new IOException(file + " is write-protected. Remove it first, or name another file.");
        } else if (isUnix(target) && (Integer) Files.getAttribute(target, "unix:nlink") > 1) {
            throw new IOException(file + " has other hard links, which would keep the old content. Remove it first.");
        }
    }

    /** The draft is as private as the old file from its first moment. */
    private static void createLike(Path target, Path draft) throws IOException {
        PosixFileAttributes old = Files.readAttributes(target, PosixFileAttributes.class);
        Files.createFile(draft, ownerOnly(draft));
        PosixFileAttributeView view = Files.getFileAttributeView(draft, PosixFileAttributeView.class, NOFOLLOW_LINKS);
        try {
            PosixFileAttributes made = view.readAttributes();
            if (!made.group().equals(old.group()) || !made.owner().equals(old.owner())) {
                view.setGroup(old.group());
                view.setOwner(old.owner());
            }
            view.setPermissions(old.permissions());
        } catch (FileSystemException e) {
            discard(draft);
            throw new IOException(
                    "cannot replace " + target + " and keep its mode and its owner " + old.owner() + ":" + old.group()
                            + ". Remove it first, or name another file.",
                    e);
        }
    }

    private static FileAttribute<?>[] ownerOnly(Path path) {
        FileAttribute<?> mode = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
        return isUnix(path) ? new FileAttribute<?>[] {mode} : new FileAttribute<?>[0];
    }
}
