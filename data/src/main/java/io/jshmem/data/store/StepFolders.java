package io.jshmem.data.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The steps in a checkpoint's folder. Only member 0 changes them. A folder called {@code step-N} is whole whenever the
 * job is killed, because it is built and taken apart under other names. X is random, so that no such name is used twice.
 *
 * <pre>
 * .saving-N-X  ->  step-N  ->  .removing-N-X
 *                          ->  .replaced-N  ->  .removing-N-X
 *                          ->  abandoned-N-X
 * </pre>
 *
 * No rename swaps two folders. So a step that is saved again first becomes {@code .replaced-N}, and counts as that step
 * until the new {@code step-N} is there.
 */
public record StepFolders(Path root) {
    /** A step, and the name of its folder. */
    public record Saved(long step, String folder) {}

    private interface Removal {
        void of(Saved saved, Path folder) throws IOException;
    }

    private static final String SAVING = ".saving-";
    private static final String WHOLE = "step-";
    private static final String REPLACED = ".replaced-";
    private static final String REMOVING = ".removing-";
    private static final String ABANDONED = "abandoned-";
    private static final Pattern NUMBER = Pattern.compile("(0|[1-9]\\d{0,18})(-\\p{XDigit}{16})?");

    /** It changes nothing, so a folder that is read-only can be restored from. */
    public Optional<Saved> latest() throws IOException {
        // Of equal steps, max keeps the first.
        return all().max(Comparator.comparingLong(Saved::step));
    }

    /** Rising. A folder with no manifest holds only the user's own files. */
    public List<Saved> onDisk() throws IOException {
        Map<Long, Saved> steps = new TreeMap<>();
        all().filter(saved -> Files.exists(root.resolve(saved.folder).resolve(Manifest.FILE_NAME)))
                .forEach(saved -> steps.putIfAbsent(saved.step, saved));
        return List.copyOf(steps.values());
    }

    /** Clears what a killed job has left, makes a draft's folder, and returns its name. */
    public String begin(long step) throws IOException {
        Durable.createFolders(root);
        tidy();
        return nameOf(Files.createDirectory(fresh(SAVING, step)));
    }

    /**
     * Turns a draft, whose arrays are on disk, into its step. Then removes the other steps after {@code rolledBackTo}, and
     * all but the latest few.
     */
    public void commit(Path draft, Manifest manifest, long rolledBackTo, int kept) throws IOException {
        long step = manifest.step();
        manifest.write(draft);
        Durable.syncFolder(draft);
        if (Files.exists(whole(step))) {
            Durable.rename(whole(step), root.resolve(REPLACED + step));
        }
        Durable.rename(draft, whole(step));
        List<Saved> steps = new ArrayList<>();
        // Rising, so that after a kill the latest is this step or the abandoned run's last.
        for (Saved saved : list(WHOLE)) {
            if (saved.step > rolledBackTo && saved.step != step) {
                Durable.rename(whole(saved.step), fresh(ABANDONED, saved.step));
            } else if (manifestOf(saved).isPresent()) {
                steps.add(saved);
            }
        }
        for (Saved old : steps.subList(0, Math.max(0, steps.size() - kept))) {
            // A link was made by the user, and what it points at lies outside this checkpoint.
            if (!Files.isSymbolicLink(whole(old.step))) {
                Durable.rename(whole(old.step), fresh(REMOVING, old.step));
            }
        }
        tidy();
    }

    /** Finishes or undoes whatever was begun. It can itself be cut off at any point, and be run again. */
    public void tidy() throws IOException {
        for (Saved replaced : list(REPLACED)) {
            Path step = whole(replaced.step);
            Durable.rename(root.resolve(replaced.folder), Files.exists(step) ? fresh(REMOVING, replaced.step) : step);
        }
        removeAll(SAVING, (_, folder) -> {
            for (Path file : contents(folder)) {
                if (nameOf(file).endsWith(NpyFile.SUFFIX) || nameOf(file).equals(Manifest.FILE_NAME)) {
                    Files.delete(file);
                }
            }
        });
        removeAll(ABANDONED, this::deleteListed);
        removeAll(REMOVING, (saved, folder) -> {
            deleteListed(saved, folder);
            returnOthers(saved, folder);
        });
    }

    private void removeAll(String prefix, Removal emptying) throws IOException {
        for (Saved saved : list(prefix)) {
            Path folder = root.resolve(saved.folder);
            try {
                if (!Files.isSymbolicLink(folder)) {
                    emptying.of(saved, folder);
                }
                Files.delete(folder);
            } catch (IOException _) {
                // It holds a foreign file, as NFS and rsync leave. It is in nobody's way, and the next save tries
                // again.
            }
        }
    }

    /** Deletes what the manifest lists, and last the manifest. */
    private void deleteListed(Saved saved, Path folder) throws IOException {
        Optional<Manifest> manifest = manifestOf(saved);
        if (manifest.isPresent()) {
            for (Manifest.Listed array : manifest.get().arrays()) {
                Files.deleteIfExists(array.file().in(folder));
            }
            Files.delete(folder.resolve(Manifest.FILE_NAME));
        }
    }

    /** The user's own files return to {@code step-N}, unless that would then pass for the latest step. */
    private void returnOthers(Saved saved, Path folder) throws IOException {
        if (latest().map(Saved::step).orElse(-1L) < saved.step) {
            return;
        }
        for (Path other : contents(folder)) {
            Path place = Files.createDirectories(whole(saved.step)).resolve(nameOf(other));
            if (Files.exists(place, LinkOption.NOFOLLOW_LINKS)) {
                // The step that replaces this one has a file of that name.
                Files.delete(other);
            } else {
                Files.move(other, place);
            }
        }
    }

    /** Empty if it is damaged or of a later version, and so cannot say what may be deleted. */
    private Optional<Manifest> manifestOf(Saved saved) {
        try {
            return Optional.of(Manifest.read(root.resolve(saved.folder), saved.step));
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    private Stream<Saved> all() throws IOException {
        return Stream.concat(list(WHOLE).stream(), list(REPLACED).stream());
    }

    private Path whole(long step) {
        return root.resolve(WHOLE + step);
    }

    private Path fresh(String prefix, long step) {
        return root.resolve(prefix + step + Draft.freshSuffix());
    }

    /** The oldest first. */
    private List<Saved> list(String prefix) throws IOException {
        List<Saved> found = new ArrayList<>();
        for (Path path : contents(root)) {
            String name = nameOf(path);
            Matcher number = NUMBER.matcher(name.startsWith(prefix) ? name.substring(prefix.length()) : "");
            if (number.matches()
                    && Long.parseUnsignedLong(number.group(1)) >= 0
                    && (number.group(2) == null ? !prefix.equals(ABANDONED) : !prefix.equals(WHOLE))) {
                found.add(new Saved(Long.parseLong(number.group(1)), name));
            }
        }
        found.sort(Comparator.comparingLong(Saved::step));
        return found;
    }

    private static List<Path> contents(Path folder) throws IOException {
        try (Stream<Path> paths = Files.list(folder)) {
            return paths.toList();
        } catch (NoSuchFileException _) {
            return List.of();
        }
    }

    private static String nameOf(Path path) {
        return String.valueOf(path.getFileName());
    }
}
