package io.jshmem.data;

import io.jshmem.Team;
import io.jshmem.data.store.Checksum;
import io.jshmem.data.store.Manifest;
import io.jshmem.data.store.NpyFile;
import io.jshmem.data.store.NpyHeader;
import io.jshmem.data.store.StepFolders;
import io.jshmem.data.text.InputFile;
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
import java.util.stream.Stream;

/**
 * Saves a team's arrays, and restores them under any number of PEs. The arrays are added once, and are read at each
 * {@link #save} and filled by {@link #restore}. One job at a time may use a folder.
 *
 * <p>A step is the folder {@code step-N}, with a file {@code NAME.npy} for each array, which {@code numpy.load} reads,
 * and a manifest of their lengths and checksums. Every later release opens it. A name is a file's name of up to 200
 * bytes that does not start with a dot.
 */
public final class Checkpoint {
    /** The cut describes how an array is spread, and is empty for a common one. */
    private record Added(String name, SpreadArray array, String cut) {
        NpyFile file() {
            return new NpyFile(name, array.type(), array.length());
        }

        /** Member 0 writes a common array alone. */
        SpreadArray written() {
            return cut.isEmpty() ? SpreadArray.common(array.team(), 1, array.local(), array.length()) : array;
        }

        @Override
        public String toString() {
            return name + ": " + array.describe() + (cut.isEmpty() ? " in common" : " in " + cut);
        }
    }

    /** A step on disk. */
    private record Step(Path folder, Manifest manifest) {}

    /** An added array's file in a step. */
    private record Source(SpreadArray array, InputFile file, NpyHeader header) {}

    private static final long NO_ROLLBACK = Long.MAX_VALUE;

    private final Team team;
    private final StepFolders steps;

    /** By name, so that members may add them in any order. */
    private final Map<String, Added> arrays = new TreeMap<>();

    private int kept = 2;

    /** The step of the last {@link #restore(long)}, until the next save. */
    private long rolledBackTo = NO_ROLLBACK;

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
        return addPartitioned(name, partition, local);
    }

    /** Adds a partitioned array, of which this member holds the first {@code partition.count()} elements of {@code local}. */
    public Checkpoint add(String name, Partition partition, long[] local) {
        return addPartitioned(name, partition, local);
    }

    /** Adds a partitioned array, of which this member holds the first {@code partition.count()} elements of {@code local}. */
    public Checkpoint add(String name, Partition partition, int[] local) {
        return addPartitioned(name, partition, local);
    }

    /** Adds a partitioned array, of which this member holds the first {@code partition.count()} elements of {@code local}. */
    public Checkpoint add(String name, Partition partition, float[] local) {
        return addPartitioned(name, partition, local);
    }

    /** Adds a grid's array, which is saved without its ghosts, and can be restored under any cut of that shape. */
    public Checkpoint add(String name, BlockGrid grid, double[] local) {
        return addGrid(name, grid, local);
    }

    /** Adds a grid's array, which is saved without its ghosts, and can be restored under any cut of that shape. */
    public Checkpoint add(String name, BlockGrid grid, long[] local) {
        return addGrid(name, grid, local);
    }

    /** Adds a grid's array, which is saved without its ghosts, and can be restored under any cut of that shape. */
    public Checkpoint add(String name, BlockGrid grid, int[] local) {
        return addGrid(name, grid, local);
    }

    /** Adds a grid's array, which is saved without its ghosts, and can be restored under any cut of that shape. */
    public Checkpoint add(String name, BlockGrid grid, float[] local) {
        return addGrid(name, grid, local);
    }

    /** Adds an array that is equal on all members, such as the time. */
    public Checkpoint addCommon(String name, double[] same) {
        return add(new Added(name, SpreadArray.common(team, team.nPes(), same, same.length), ""));
    }

    /** Adds an array that is equal on all members, such as the time. */
    public Checkpoint addCommon(String name, long[] same) {
        return add(new Added(name, SpreadArray.common(team, team.nPes(), same, same.length), ""));
    }

    /** Sets how many of the latest steps {@link #save} keeps, which is at first 2, and returns this checkpoint. */
    public Checkpoint keep(int steps) {
        if (steps < 1) {
            throw new IllegalArgumentException(
                    Agreement.who(team) + "Checkpoint.keep: the steps must be 1 or more, not " + steps);
        }
        kept = steps;
        return this;
    }

    /**
     * Collective. Saves the arrays as a step, whole or not at all, and returns when it is on disk. It replaces an equal
     * step, and removes all but those to {@link #keep}.
     *
     * @throws IllegalArgumentException if the step is negative, or smaller than the latest or the one rolled back to
     * @throws io.jshmem.CollectiveMismatchException if the members' arrays differ, or the values of a common one
     */
    public void save(long step) {
        String rollback = rolledBackTo == NO_ROLLBACK ? "" : " after restore(" + rolledBackTo + ")";
        Agreement call = new Agreement(team, "Checkpoint.save(" + step + ")" + rollback);
        call.run(() -> {
            if (step < 0 || (rolledBackTo != NO_ROLLBACK && step < rolledBackTo)) {
                throw new IllegalArgumentException(
                        call.prefix() + "a step must be " + (rollback.isEmpty() ? 0 : rolledBackTo) + " or more");
            }
        });
        requireSameArrays(true);
        FileEvent event = new FileEvent(team.myPe(), "Checkpoint.save", steps.root());
        long latest = call.fromFirst(
                Long.class, () -> steps.latest().map(StepFolders.Saved::step).orElse(0L));
        if (step < latest && rollback.isEmpty()) {
            throw new IllegalArgumentException(call.prefix() + steps.root() + " holds the later step " + latest
                    + ". Go on from that, roll back with restore(step), or save into another folder.");
        }
        call.orElseUndo(() -> write(call, step), steps::tidy);
        rolledBackTo = NO_ROLLBACK;
        event.end(localBytes());
    }

    /** Collective. The steps on disk, rising. */
    public long[] steps() {
        return onDisk(new Agreement(team, "Checkpoint.steps"))
                .mapToLong(StepFolders.Saved::step)
                .toArray();
    }

    /** Collective. The number of an array's elements in the latest step; empty if there is no step, or no such array in it. */
    public OptionalLong length(String name) {
        Agreement call = new Agreement(team, "Checkpoint.length(" + name + ")");
        call.run(() -> Objects.requireNonNull(name, "name"));
        return latest(call)
                .flatMap(latest -> latest.manifest.find(name))
                .map(file -> OptionalLong.of(file.length()))
                .orElse(OptionalLong.empty());
    }

    /**
     * Collective. Fills the arrays from the latest step and returns its number, or nothing if there is none. Ghosts are
     * left alone. It checks the whole step first, so these failures change no array.
     *
     * @throws java.io.UncheckedIOException if the step is damaged
     * @throws IllegalArgumentException if it lacks an array, or has it with another shape or type
     */
    public OptionalLong restore() {
        Agreement call = new Agreement(team, "Checkpoint.restore");
        Optional<Step> latest = latest(call);
        requireSameArrays(false);
        latest.ifPresent(step -> read(call, step));
        rolledBackTo = NO_ROLLBACK;
        return latest.map(step -> OptionalLong.of(step.manifest.step())).orElse(OptionalLong.empty());
    }

    /**
     * Collective. As {@link #restore()}, but rolls the job back to this step. The next save may be of any step from this one
     * on. Once that is on disk, the abandoned run's later steps are removed.
     *
     * @throws IllegalArgumentException also if the step is not among {@link #steps()}
     */
    public void restore(long step) {
        Agreement call = new Agreement(team, "Checkpoint.restore(" + step + ")");
        List<StepFolders.Saved> all = onDisk(call).toList();
        StepFolders.Saved saved = all.stream()
                .filter(each -> each.step() == step)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(call.prefix() + steps.root() + " holds only the steps "
                        + all.stream().map(StepFolders.Saved::step).toList()));
        requireSameArrays(false);
        read(call, open(call, saved));
        rolledBackTo = step;
    }

    private Checkpoint addPartitioned(String name, Partition partition, Object local) {
        requireFit(name, partition.team(), Array.getLength(local), partition.count());
        return add(new Added(name, SpreadArray.of(partition, local), partition.toString()));
    }

    private Checkpoint addGrid(String name, BlockGrid grid, Object local) {
        requireFit(name, grid.team(), Array.getLength(local), grid.length());
        return add(new Added(name, SpreadArray.of(grid, local, false), "blocks " + Arrays.toString(grid.members())));
    }

    private void requireFit(String name, Team holders, int length, int needed) {
        if (holders.nPes() != team.nPes() || holders.myPe() != team.myPe()) {
            throw refusal(name, "it is spread over " + holders + ". Use the checkpoint's team.");
        } else if (length < needed) {
            throw refusal(name, "it has " + length + " elements, and this PE needs " + needed);
        }
    }

    private Checkpoint add(Added added) {
        if (!NpyFile.isName(added.name)) {
            throw refusal(
                    added.name, "a name has 1 to 200 bytes, no slash or control character, and no dot at its start");
        } else if (arrays.putIfAbsent(added.name, added) != null) {
            throw refusal(added.name, "it was added already. For another array of that name, make another Checkpoint.");
        }
        return this;
    }

    private IllegalArgumentException refusal(String name, String reason) {
        return new IllegalArgumentException(
                Agreement.who(team) + "cannot add the array \"" + name + "\" to a checkpoint: " + reason);
    }

    private void requireSameArrays(boolean withCommonValues) {
        String described = arrays.values().stream()
                .map(added -> added + (withCommonValues && added.cut.isEmpty() ? valuesOf(added.array.local()) : ""))
                .collect(Collectors.joining("; ", "a checkpoint of {", "} that keeps " + kept));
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
        List<Added> all = List.copyOf(arrays.values());
        Path draft = steps.root().resolve(call.fromFirst(String.class, () -> {
            String name = steps.begin(step);
            for (Added added : all) {
                Files.createFile(added.file().in(steps.root().resolve(name)));
            }
            return name;
        }));
        List<Checksum> mine = new ArrayList<>();
        for (Added added : all) {
            mine.add(added.written().write(call, added.file().in(draft)));
        }
        List<Checksum> checksums = joined(mine);
        List<Manifest.Listed> listed = IntStream.range(0, all.size())
                .mapToObj(i ->
                        new Manifest.Listed(all.get(i).file(), checksums.get(i).crc()))
                .toList();
        call.runOnFirst(() -> steps.commit(draft, new Manifest(step, listed), rolledBackTo, kept));
    }

    private void read(Agreement call, Step step) {
        FileEvent event = new FileEvent(team.myPe(), "Checkpoint.restore", steps.root());
        verify(call, step);
        List<Source> sources = call.get(() -> {
            List<Source> found = new ArrayList<>();
            for (Added added : arrays.values()) {
                found.add(sourceOf(call, step, added));
            }
            return found;
        });
        sources.forEach(source -> source.array.read(call, source.file, source.header));
        event.end(localBytes());
    }

    private Stream<StepFolders.Saved> onDisk(Agreement call) {
        return Stream.of(
                call.fromFirst(StepFolders.Saved[].class, () -> steps.onDisk().toArray(StepFolders.Saved[]::new)));
    }

    /** Collective. Member 0 chooses the step. */
    private Optional<Step> latest(Agreement call) {
        StepFolders.Saved saved =
                call.fromFirst(StepFolders.Saved.class, () -> steps.latest().orElse(new StepFolders.Saved(-1, "")));
        return saved.step() < 0 ? Optional.empty() : Optional.of(open(call, saved));
    }

    /** Collective. Each member reads the manifest, so all get the same error from a bad one. */
    private Step open(Agreement call, StepFolders.Saved saved) {
        Path folder = steps.root().resolve(saved.folder());
        return new Step(folder, call.get(() -> {
            if (!Files.exists(folder) && team.myPe() != 0) {
                throw new IOException("cannot see " + folder + ", which PE 0 sees. All PEs must share the folder.");
            }
            return Manifest.read(folder, saved.step());
        }));
    }

    private static Source sourceOf(Agreement call, Step step, Added added) throws IOException {
        Path path = added.file().in(step.folder);
        NpyFile saved = step.manifest.find(added.name).orElse(null);
        if (saved == null) {
            throw new IllegalArgumentException(call.prefix() + path + " is not part of that step, which has "
                    + step.manifest.arrays().stream()
                            .map(each -> each.file().name())
                            .toList());
        }
        InputFile file = saved.find(step.folder);
        NpyHeader header = NpyHeader.read(file);
        if (saved.type() != added.array.type() || !header.shape().equals(added.array.shape())) {
            throw new IllegalArgumentException(
                    call.prefix() + path + " holds " + header.describe() + ", and the array added is "
                            + added.array.describe() + ". Ask length(name) or Npy.shape before you make it.");
        }
        return new Source(added.array, file, header);
    }

    /** Collective. Each member checksums an equal part of each file. */
    private void verify(Agreement call, Step step) {
        List<Manifest.Listed> listed = step.manifest.arrays();
        List<Checksum> found = joined(call.get(() -> {
            List<Checksum> mine = new ArrayList<>();
            for (Manifest.Listed array : listed) {
                Partition bytes = Partition.blocks(team, array.file().bytes());
                mine.add(array.file().checksum(step.folder, bytes.start(), bytes.count(team.myPe())));
            }
            return mine;
        }));
        for (int i = 0; i < listed.size(); i++) {
            if (found.get(i).crc() != listed.get(i).crc()) {
                throw call.failure(Manifest.damaged(
                        listed.get(i).file().in(step.folder), "its CRC32C is not the one in the manifest"));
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
                .mapToLong(added -> added.array.localBytes())
                .sum();
    }
}
