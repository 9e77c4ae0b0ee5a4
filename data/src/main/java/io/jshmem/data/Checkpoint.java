package io.jshmem.data;

import io.jshmem.Team;
import io.jshmem.data.store.Checksum;
import io.jshmem.data.store.Manifest;
import io.jshmem.data.store.NpyFile;
import io.jshmem.data.store.NpyType;
import io.jshmem.data.store.StepFolders;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Saves a team's arrays, and restores them under any number of PEs. The arrays are added once, and are read at each
 * {@link #save} and filled by {@link #restore}. One job at a time may use a folder.
 *
 * <p>A step is the folder {@code step-N}, with a file {@code NAME.npy} for each array, which {@code numpy.load} reads,
 * and a manifest of their lengths and checksums. Every later release opens it. A name is a file's name of up to 200
 * bytes that does not start with a dot.
 */
public final class Checkpoint {
    /** An array's first {@code count} elements are the file's from {@code start} on. A common one has no partition. */
    private record Added(
            NpyFile file,
            Object array,
            long start,
            int count,
            @Nullable Partition partition) {
        @Override
        public String toString() {
            return file.name() + ": " + file.describe() + (partition == null ? " in common" : " in " + partition);
        }
    }

    /** The latest step. */
    private record Latest(Path folder, Manifest manifest) {}

    private final Team team;
    private final StepFolders steps;

    /** By name, so that members may add them in any order. */
    private final Map<String, Added> arrays = new TreeMap<>();

    private Checkpoint(Team team, Path folder) {
        this.team = Objects.requireNonNull(team, "team");
        this.steps = new StepFolders(Objects.requireNonNull(folder, "folder"));
    }

    /** Local. A checkpoint with no arrays yet. The first save makes the folder. */
    public static Checkpoint in(Team team, Path folder) {
        return new Checkpoint(team, folder);
    }

    /** Adds a partitioned array, of which this member holds the first {@code partition.count()} elements of {@code local}. */
    public Checkpoint add(String name, Partition partition, double[] local) {
        return addPartitioned(name, NpyType.DOUBLE, partition, local);
    }

    /** Adds a partitioned array, of which this member holds the first {@code partition.count()} elements of {@code local}. */
    public Checkpoint add(String name, Partition partition, long[] local) {
        return addPartitioned(name, NpyType.LONG, partition, local);
    }

    /** Adds a partitioned array, of which this member holds the first {@code partition.count()} elements of {@code local}. */
    public Checkpoint add(String name, Partition partition, int[] local) {
        return addPartitioned(name, NpyType.INT, partition, local);
    }

    /** Adds a partitioned array, of which this member holds the first {@code partition.count()} elements of {@code local}. */
    public Checkpoint add(String name, Partition partition, float[] local) {
        return addPartitioned(name, NpyType.FLOAT, partition, local);
    }

    /** Adds an array that is equal on all members, such as the time. */
    public Checkpoint addCommon(String name, double[] same) {
        return add(new Added(new NpyFile(name, NpyType.DOUBLE, same.length), same, 0, same.length, null));
    }

    /** Adds an array that is equal on all members, such as the time. */
    public Checkpoint addCommon(String name, long[] same) {
        return add(new Added(new NpyFile(name, NpyType.LONG, same.length), same, 0, same.length, null));
    }

    /**
     * Collective. Saves the arrays as a step, whole or not at all, and returns when it is on disk. It replaces an equal
     * step, and keeps the latest two.
     *
     * @throws IllegalArgumentException if the step is negative, or smaller than the latest
     * @throws io.jshmem.CollectiveMismatchException if the members' arrays differ, or the values of a common one
     */
    public void save(long step) {
        Agreement call = new Agreement(team, "Checkpoint.save(" + step + ")");
        call.run(() -> {
            if (step < 0) {
                throw new IllegalArgumentException(call.prefix() + "a step must be 0 or more");
            }
        });
        requireSameArrays(true);
        FileEvent event = new FileEvent(team.myPe(), "Checkpoint.save", steps.root());
        long latest = call.fromFirst(
                Long.class, () -> steps.latest().map(StepFolders.Saved::step).orElse(0L));
        if (step < latest) {
            throw new IllegalArgumentException(call.prefix() + steps.root() + " holds the later step " + latest
                    + ". Restore that and go on from it, or save into another folder.");
        }
        call.orElseUndo(() -> write(call, step), steps::tidy);
        event.end(localBytes());
    }

    /** Collective. The length of an array in the latest step; empty if there is no step, or no such array in it. */
    public OptionalLong length(String name) {
        Agreement call = new Agreement(team, "Checkpoint.length(" + name + ")");
        call.run(() -> Objects.requireNonNull(name, "name"));
        return latest(call)
                .flatMap(latest -> latest.manifest.find(name))
                .map(file -> OptionalLong.of(file.length()))
                .orElse(OptionalLong.empty());
    }

    /**
     * Collective. Fills the arrays from the latest step and returns its number, or nothing if there is none. It checks
     * the whole step first, so these failures change no array.
     *
     * @throws java.io.UncheckedIOException if the step is damaged
     * @throws IllegalArgumentException if it lacks an array, or has it with another length or type
     */
    public OptionalLong restore() {
        Agreement call = new Agreement(team, "Checkpoint.restore");
        Latest latest = latest(call).orElse(null);
        requireSameArrays(false);
        if (latest == null) {
            return OptionalLong.empty();
        }
        FileEvent event = new FileEvent(team.myPe(), "Checkpoint.restore", steps.root());
        call.run(() -> arrays.values().forEach(added -> requireSaved(call, latest, added.file)));
        verify(call, latest);
        call.run(() -> {
            for (Added added : arrays.values()) {
                added.file.read(latest.folder, added.start, added.array, added.count);
            }
        });
        event.end(localBytes());
        return OptionalLong.of(latest.manifest.step());
    }

    private Checkpoint addPartitioned(String name, NpyType type, Partition partition, Object local) {
        if (partition.team().nPes() != team.nPes() || partition.team().myPe() != team.myPe()) {
            throw refusal(name, "its partition is over " + partition.team() + ". Use the checkpoint's team.");
        } else if (Array.getLength(local) < partition.count()) {
            throw refusal(
                    name, "it has " + Array.getLength(local) + " elements, and this PE's run " + partition.count());
        }
        NpyFile file = new NpyFile(name, type, partition.length());
        return add(new Added(file, local, partition.start(), partition.count(), partition));
    }

    private Checkpoint add(Added added) {
        String name = added.file.name();
        if (!NpyFile.isName(name)) {
            throw refusal(name, "a name has 1 to 200 bytes, no slash or control character, and no dot at its start");
        } else if (arrays.putIfAbsent(name, added) != null) {
            throw refusal(name, "it was added already. For another array of that name, make another Checkpoint.");
        }
        return this;
    }

    private IllegalArgumentException refusal(String name, String reason) {
        return new IllegalArgumentException(
                Agreement.who(team) + "cannot add the array \"" + name + "\" to a checkpoint: " + reason);
    }

    private void requireSameArrays(boolean withCommonValues) {
        String described = arrays.values().stream()
                .map(added -> added + (withCommonValues && added.partition == null ? valuesOf(added.array) : ""))
                .collect(Collectors.joining("; ", "a checkpoint of {", "}"));
        new Agreement(team, described).run(() -> {});
    }

    /** A few values are shown, and many are hashed. */
    private static String valuesOf(Object common) {
        long[] bits = common instanceof double[] doubles
                ? Arrays.stream(doubles).mapToLong(Double::doubleToLongBits).toArray()
                : (long[]) common;
        if (bits.length <= 4) {
            return " = " + (common instanceof double[] doubles ? Arrays.toString(doubles) : Arrays.toString(bits));
        }
        return " with the hash " + Partition.hashOf(bits);
    }

    private void write(Agreement call, long step) {
        Path draft = steps.draft(step);
        List<Added> all = List.copyOf(arrays.values());
        call.runOnFirst(() -> {
            steps.begin(step);
            for (Added added : all) {
                added.file.create(draft);
            }
        });
        List<Checksum> checksums = joined(call.get(() -> {
            List<Checksum> mine = new ArrayList<>();
            for (Added added : all) {
                boolean writes = team.myPe() == 0 || (added.partition != null && added.count > 0);
                mine.add(writes ? added.file.write(draft, added.start, added.array, added.count) : Checksum.EMPTY);
            }
            return mine;
        }));
        call.runOnFirst(() -> {
            List<Manifest.Listed> listed = new ArrayList<>();
            for (int i = 0; i < all.size(); i++) {
                NpyFile file = all.get(i).file;
                listed.add(new Manifest.Listed(
                        file, file.headerChecksum().then(checksums.get(i)).crc()));
            }
            steps.commit(new Manifest(step, listed));
        });
    }

    /** Collective. Member 0 chooses the step. Each member reads its manifest, so all get the same error from a bad one. */
    private Optional<Latest> latest(Agreement call) {
        StepFolders.Saved saved =
                call.fromFirst(StepFolders.Saved.class, () -> steps.latest().orElse(new StepFolders.Saved(-1, "")));
        if (saved.step() < 0) {
            return Optional.empty();
        }
        Path folder = steps.root().resolve(saved.folder());
        return Optional.of(new Latest(folder, call.get(() -> {
            if (!Files.exists(folder) && team.myPe() != 0) {
                throw new IOException("cannot see " + folder + ", which PE 0 sees. All PEs must share the folder.");
            }
            return Manifest.read(folder, saved.step());
        })));
    }

    private static void requireSaved(Agreement call, Latest latest, NpyFile wanted) {
        NpyFile saved = latest.manifest.find(wanted.name()).orElse(null);
        if (saved == null) {
            throw new IllegalArgumentException(
                    call.prefix() + wanted.in(latest.folder) + " is not part of that step," + " which has "
                            + latest.manifest.arrays().stream()
                                    .map(each -> each.file().name())
                                    .toList());
        } else if (!saved.equals(wanted)) {
            throw new IllegalArgumentException(call.prefix() + wanted.in(latest.folder) + " holds " + saved.describe()
                    + ", and the array added is " + wanted.describe() + ". Ask length(name) before you make it.");
        }
    }

    /** Collective. Each member checksums an equal part of each file. */
    private void verify(Agreement call, Latest latest) {
        List<Manifest.Listed> listed = latest.manifest.arrays();
        List<Checksum> found = joined(call.get(() -> {
            List<Checksum> mine = new ArrayList<>();
            for (Manifest.Listed array : listed) {
                Partition bytes = Partition.blocks(team, array.file().bytes());
                mine.add(array.file().checksum(latest.folder, bytes.start(), bytes.count(team.myPe())));
            }
            return mine;
        }));
        for (int i = 0; i < listed.size(); i++) {
            if (found.get(i).crc() != listed.get(i).crc()) {
                throw call.failure(Manifest.damaged(
                        listed.get(i).file().in(latest.folder), "its CRC32C is not the one in the manifest"));
            }
        }
    }

    /** Collective. For each file, the checksum of the members' parts in their order. */
    private List<Checksum> joined(List<Checksum> mine) {
        return List.of(team.values(Checksum[].class)
                .allReduce(
                        mine.toArray(Checksum[]::new),
                        (earlier, later) -> IntStream.range(0, earlier.length)
                                .mapToObj(i -> earlier[i].then(later[i]))
                                .toArray(Checksum[]::new)));
    }

    private long localBytes() {
        return arrays.values().stream()
                .mapToLong(added -> (long) added.count * added.file.type().bytes())
                .sum();
    }
}
