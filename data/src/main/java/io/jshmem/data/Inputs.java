package io.jshmem.data;

import io.jshmem.Team;
import io.jshmem.data.text.FileShare;
import io.jshmem.data.text.InputFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks that all members see the same input files, and deals their bytes out. */
final class Inputs {
    /** A file as one member sees it. The path may differ among members, as with mounts or working folders. */
    private record Sighting(String name, long size) {
        @Override
        public String toString() {
            return name + " of " + size + " bytes";
        }
    }

    /** The files are null if that member could not list them. */
    private record Listing(int pe, @Nullable List<Sighting> files) {}

    private Inputs() {}

    /** Collective. This member's shares, in order. */
    static List<FileShare> sharesOf(Team team, Agreement call, List<Path> paths) {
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
        return call.get(() -> {
            requireAlike(files, mine, first);
            Partition bytes = Partition.blocks(team, FileShare.lengthOf(files));
            return FileShare.within(files, bytes.start(), bytes.count(team.myPe()));
        });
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
