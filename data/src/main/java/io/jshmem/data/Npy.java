package io.jshmem.data;

import io.jshmem.Team;
import io.jshmem.data.cells.Element;
import io.jshmem.data.store.NpyHeader;
import io.jshmem.data.text.InputFile;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/**
 * Reads and writes a grid's array as one file in NumPy's format. No member holds more than its block and a few MiB.
 *
 * <p>It reads what {@code numpy.save} writes: versions 1 to 3, either byte order, C or Fortran order. A file of another
 * shape or element type is an {@link IllegalArgumentException}, and one that is cut or malformed an {@link
 * java.io.UncheckedIOException}. Neither changes the array.
 */
public final class Npy {
    private Npy() {}

    /** Collective. The shape of the file's array. */
    public static int[] shape(Team team, Path file) {
        Agreement call = new Agreement(team, "Npy.shape");
        NpyHeader header = agreedHeader(team, call, call.get(() -> InputFile.of(file)));
        if (header.shape().stream().anyMatch(size -> size > Integer.MAX_VALUE)) {
            throw new IllegalArgumentException(call.prefix() + file + " holds " + header.describe()
                    + ", and an axis may have " + Integer.MAX_VALUE + " cells. Reshape it.");
        }
        return header.shape().stream().mapToInt(Long::intValue).toArray();
    }

    /** Collective. Fills this member's block from the file. The ghosts are left alone. */
    public static void read(Path file, BlockGrid grid, double[] local) {
        read(file, grid, Element.DOUBLE, local);
    }

    /** Collective. Fills this member's block from the file. The ghosts are left alone. */
    public static void read(Path file, BlockGrid grid, float[] local) {
        read(file, grid, Element.FLOAT, local);
    }

    /** Collective. Fills this member's block from the file. The ghosts are left alone. */
    public static void read(Path file, BlockGrid grid, long[] local) {
        read(file, grid, Element.LONG, local);
    }

    /** Collective. Fills this member's block from the file. The ghosts are left alone. */
    public static void read(Path file, BlockGrid grid, int[] local) {
        read(file, grid, Element.INT, local);
    }

    /** Collective. Replaces the file with the members' blocks, whole or not at all, and returns when it is on disk. */
    public static void write(Path file, BlockGrid grid, double[] local) {
        write(file, grid, Element.DOUBLE, local);
    }

    /** Collective. Replaces the file with the members' blocks, whole or not at all, and returns when it is on disk. */
    public static void write(Path file, BlockGrid grid, float[] local) {
        write(file, grid, Element.FLOAT, local);
    }

    /** Collective. Replaces the file with the members' blocks, whole or not at all, and returns when it is on disk. */
    public static void write(Path file, BlockGrid grid, long[] local) {
        write(file, grid, Element.LONG, local);
    }

    /** Collective. Replaces the file with the members' blocks, whole or not at all, and returns when it is on disk. */
    public static void write(Path file, BlockGrid grid, int[] local) {
        write(file, grid, Element.INT, local);
    }

    private static void read(Path file, BlockGrid grid, Element type, Object local) {
        Agreement call = agree("read", file, grid, type, local);
        FileEvent event = new FileEvent(grid.team().myPe(), "Npy.read", file);
        InputFile input = call.get(() -> InputFile.of(file));
        NpyHeader header = agreedHeader(grid.team(), call, input);
        SpreadArray array = SpreadArray.of(grid, local, header.fortranOrder());
        if (!header.type().equals(Optional.of(type)) || !header.shape().equals(array.shape())) {
            throw new IllegalArgumentException(
                    call.prefix() + file + " holds " + header.describe() + ", and the array is " + array.describe()
                            + ". Make the grid from Npy.shape, or convert the file with astype.");
        }
        array.read(call, input, header);
        event.end(array.localBytes());
    }

    private static void write(Path file, BlockGrid grid, Element type, Object local) {
        Agreement call = agree("write", file, grid, type, local);
        FileEvent event = new FileEvent(grid.team().myPe(), "Npy.write", file);
        SpreadArray array = SpreadArray.of(grid, local, false);
        JointFile.replace(grid.team(), call, file, draft -> array.write(call, draft));
        event.end(array.localBytes());
    }

    private static Agreement agree(String method, Path file, BlockGrid grid, Element type, Object local) {
        String name = "Npy." + method + "(" + (file == null ? null : file.getFileName()) + ", ";
        Agreement call = new Agreement(grid.team(), name + grid + ", " + type + "[])");
        call.run(() -> {
            Objects.requireNonNull(file, "file");
            grid.requireRoom("Npy." + method, "the array", local);
        });
        return call;
    }

    private static NpyHeader agreedHeader(Team team, Agreement call, InputFile file) {
        NpyHeader header = call.get(() -> NpyHeader.read(file));
        new Agreement(team, "Npy with a file " + file.name() + " of " + header).run(() -> {});
        return header;
    }
}
