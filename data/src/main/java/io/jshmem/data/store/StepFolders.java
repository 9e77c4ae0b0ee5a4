package io.jshmem.data.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The steps in a checkpoint's folder. Only member 0 changes them. A folder called {@code step-N} is whole whenever the
 * job is killed, because it is built and taken apart under other names:
 *
 * <pre>
 * .saving-N  ->  step-N  ->  .removing-N
 *                        ->  .replaced-N
 * </pre>
 *
 * No rename swaps two folders. So a step that is saved again first becomes {@code .replaced-N}, and counts as that step
 * until the new {@code step-N} is there.
 */
public record StepFolders(Path root) {
    /** A step, and the name of its folder. */
    public record Saved(long step, String folder) {}

    private static final String SAVING = ".saving-";
    private static final String WHOLE = "step-";
    private static final String REPLACED = ".replaced-";
    private static final String REMOVING = ".removing-";
    private static final Pattern NUMBER = Pattern.compile("0|[1-9]\\d{0,18}");
    private static final int KEPT = 2;

    /** It changes nothing, so a folder that is read-only can be restored from. */
    public Optional<Saved> latest() throws IOException {
        // Of equal steps, max keeps the first.
        return Stream.concat(list(WHOLE).stream(), list(REPLACED).stream()).max(Comparator.comparingLong(Saved::step));
    }

    public Path draft(long step) {
        return root.resolve(SAVING + step);
    }

    /** Clears what a killed job has left, and makes the draft's folder. */
    public void begin(long step) throws IOException {
        Durable.createFolders(root);
        tidy();
        Files.createDirectory(draft(step));
    }

    /** Turns the draft, whose arrays are on disk, into the step. Then removes all steps but the latest two. */
    public void commit(Manifest manifest) throws IOException {
        long step = manifest.step();
        manifest.write(draft(step));
        Durable.syncFolder(draft(step));
        if (Files.exists(whole(step))) {
            Durable.rename(whole(step), root.resolve(REPLACED + step));
        }
        Durable.rename(draft(step), whole(step));
        List<Saved> steps = new ArrayList<>(list(WHOLE));
        steps.removeIf(saved -> manifestOf(saved).isEmpty());
        for (Saved old : steps.subList(0, Math.max(0, steps.size() - KEPT))) {
            // A link was made by the user, and what it points at lies outside this checkpoint.
            if (!Files.isSymbolicLink(whole(old.step))) {
                Durable.rename(whole(old.step), root.resolve(REMOVING + old.step));
            }
        }
        tidy();
    }

    /** Finishes or undoes whatever was begun. It can itself be cut off at any point, and be run again. */
    public void tidy() throws IOException {
        for (Saved draft : list(SAVING)) {
            for (Path file : contents(root.resolve(draft.folder))) {
                if (nameOf(file).endsWith(NpyFile.SUFFIX) || nameOf(file).equals(Manifest.FILE_NAME)) {
                    Files.delete(file);
                }
            }
            Files.delete(root.resolve(draft.folder));
        }
        for (Saved replaced : list(REPLACED)) {
            if (Files.exists(whole(replaced.step))) {
                remove(replaced);
            } else {
                Durable.rename(root.resolve(replaced.folder), whole(replaced.step));
            }
        }
        for (Saved old : list(REMOVING)) {
            remove(old);
        }
    }

    /** Deletes what the manifest lists, and last the manifest. The user's own files return to {@code step-N}. */
    private void remove(Saved saved) throws IOException {
        Path folder = root.resolve(saved.folder);
        if (!Files.isSymbolicLink(folder)) {
            Optional<Manifest> manifest = manifestOf(saved);
            if (manifest.isPresent()) {
                for (Manifest.Listed array : manifest.get().arrays()) {
                    Files.deleteIfExists(array.file().in(folder));
                }
                Files.delete(folder.resolve(Manifest.FILE_NAME));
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
        Files.delete(folder);
    }

    /** Empty if it is damaged or of a later version, and so cannot say what may be deleted. */
    private Optional<Manifest> manifestOf(Saved saved) {
        try {
            return Optional.of(Manifest.read(root.resolve(saved.folder), saved.step));
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    private Path whole(long step) {
        return root.resolve(WHOLE + step);
    }

    /** The oldest first. */
    private List<Saved> list(String prefix) throws IOException {
        List<Saved> found = new ArrayList<>();
        for (Path path : contents(root)) {
            String name = nameOf(path);
            Matcher number = NUMBER.matcher(name.startsWith(prefix) ? name.substring(prefix.length()) : "");
            if (number.matches() && Long.parseUnsignedLong(number.group()) >= 0) {
                found.add(new Saved(Long.parseLong(number.group()), name));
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
