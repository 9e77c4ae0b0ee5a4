package io.jshmem.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.jshmem.spi.SetupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@code .java} PROGRAM, compiled once for all PEs and all later runs. Each compilation gets a folder that never
 * changes, so a running job keeps its classes when the source is edited. The program's index file names the newest:
 *
 * <pre>
 * FOLDER
 * MAIN CLASS
 * DIGEST OF THE INPUTS
 * INPUT FILE ...
 * </pre>
 */
final class SourceProgram {
    private static final Duration KEPT_UNUSED = Duration.ofDays(30);
    private static final int FIRST_INPUT = 3;

    private final Path source;
    private final List<String> compilerOptions;
    private final String name;
    private SourceCompiler.@Nullable Result compiled;
    private FileTime compilerStart = FileTime.fromMillis(0);

    SourceProgram(Path source, JobOptions options) throws IOException {
        this.source = source;
        List<Path> library = Installation.library();
        List<Path> extras = options.extraClassPath(List.of());
        compilerOptions = SourceCompiler.options(ClassPaths.join(library, extras), options.jvmOptions);
        StringBuilder identity = new StringBuilder(source + "\n" + Runtime.version() + compilerOptions);
        for (Path entry : Stream.concat(library.stream(), extras.stream()).toList()) {
            if (Files.isRegularFile(entry)) {
                identity.append(Files.size(entry)).append(Files.getLastModifiedTime(entry));
            }
        }
        MessageDigest digest = newDigest();
        digest.update(identity.toString().getBytes(UTF_8));
        name = hex(digest);
    }

    UserProgram compiled() {
        Optional<Path> cache = WritableFolders.cacheForPrograms();
        if (cache.isPresent()) {
            try {
                return compiledIn(cache.get());
            } catch (IOException _) {
                // The disk is full, or the quota used up.
            }
        }
        try {
            return compiledIn(WritableFolders.temporaryForPrograms());
        } catch (IOException e) {
            throw new SetupException(
                    "found no place for compiled classes, in the cache or in the temporary folder: " + e.getMessage()
                            + ". Set JSHMEM_CACHE to a writable folder with free space.",
                    e);
        }
    }

    private UserProgram compiledIn(Path cache) throws IOException {
        Optional<UserProgram> ready = cached(cache);
        if (ready.isPresent()) {
            return ready.get();
        }
        try (FileChannel lock = FileChannel.open(cache.resolve(name + ".lock"), CREATE, WRITE)) {
            try {
                lock.lock();
            } catch (IOException _) {
                // Some cluster file systems have no locks. Each PE then compiles, which is only slower.
            }
            ready = cached(cache);
            return ready.isPresent() ? ready.get() : compile(cache);
        }
    }

    private Optional<UserProgram> cached(Path cache) {
        try {
            List<String> index = Files.readAllLines(cache.resolve(name));
            if (index.size() > FIRST_INPUT && index.get(2).equals(digestOf(index.subList(FIRST_INPUT, index.size())))) {
                Path classes = cache.resolve(index.get(0));
                Files.setLastModifiedTime(classes, FileTime.from(Instant.now()));
                return Optional.of(new UserProgram(index.get(1), List.of(classes)));
            }
        } catch (IOException _) {
            // Never compiled, or an input or the classes have gone.
        }
        return Optional.empty();
    }

    private UserProgram compile(Path cache) throws IOException {
        removeUnused(cache);
        if (compiled == null) {
            compilerStart = FileTime.from(Instant.now());
            compiled = SourceCompiler.compile(source, compilerOptions);
        }
        Path classes = Files.createTempDirectory(cache, name + "-");
        try {
            compiled.classes().writeTo(classes);
            List<String> index = new ArrayList<>(
                    List.of(String.valueOf(classes.getFileName()), compiled.mainClass(), digestOf(compiled.inputs())));
            index.addAll(compiled.inputs());
            if (!savedSince(compilerStart, compiled.inputs())) {
                Files.move(Files.write(classes.resolve(".index"), index), cache.resolve(name), ATOMIC_MOVE);
            }
        } catch (IOException | RuntimeException e) {
            remove(classes);
            throw e;
        }
        return new UserProgram(compiled.mainClass(), List.of(classes));
    }

    /** If so, the digest may not be that of what the compiler read. */
    private static boolean savedSince(FileTime start, List<String> inputs) throws IOException {
        for (String input : inputs) {
            if (Files.getLastModifiedTime(Path.of(input)).compareTo(start) > 0) {
                return true;
            }
        }
        return false;
    }

    private static void removeUnused(Path cache) {
        Instant limit = Instant.now().minus(KEPT_UNUSED);
        try (Stream<Path> entries = Files.list(cache)) {
            for (Path entry : entries.toList()) {
                if (Files.getLastModifiedTime(entry).toInstant().isBefore(limit)) {
                    remove(entry);
                }
            }
        } catch (IOException | UncheckedIOException _) {
            // Another launcher is at it too.
        }
    }

    private static void remove(Path tree) throws IOException {
        try (Stream<Path> files = Files.walk(tree)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    private static String digestOf(List<String> files) throws IOException {
        MessageDigest digest = newDigest();
        for (String file : files) {
            digest.update(Files.readAllBytes(Path.of(file)));
            digest.update((byte) 0);
        }
        return hex(digest);
    }

    private static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has SHA-256", e);
        }
    }

    private static String hex(MessageDigest digest) {
        return HexFormat.of().formatHex(digest.digest(), 0, 12);
    }
}
