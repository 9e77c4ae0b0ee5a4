package io.jshmem.data;

import io.jshmem.Team;
import io.jshmem.data.BlockGrid.Axis;
import io.jshmem.data.cells.Box;
import io.jshmem.data.cells.Element;
import io.jshmem.data.cells.Packer;
import io.jshmem.data.store.Checksum;
import io.jshmem.data.store.NpyHeader;
import io.jshmem.data.text.InputFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * An array that is spread over a team, as a {@code .npy} file holds it.
 *
 * @param holdings where each member's elements lie in the file
 * @param own where this member's lie in its local array, in the same order
 */
record SpreadArray(Team team, List<Long> shape, IntFunction<Box> holdings, Box own, Object local) {
    static SpreadArray of(Partition partition, Object local) {
        IntFunction<Box> runs = pe -> Box.run(partition.start(pe), partition.count(pe));
        return new SpreadArray(
                partition.team(), List.of(partition.length()), runs, Box.run(0, partition.count()), local);
    }

    /** Of which the first so many members hold all. */
    static SpreadArray common(Team team, int holders, Object local, long length) {
        IntFunction<Box> whole = pe -> Box.run(0, pe < holders ? length : 0);
        return new SpreadArray(team, List.of(length), whole, whole.apply(team.myPe()), local);
    }

    /** In Fortran's order the file's first axis runs fastest. */
    static SpreadArray of(BlockGrid grid, Object local, boolean fortranOrder) {
        int axes = grid.axes().size();
        int[] order = IntStream.range(0, axes)
                .map(a -> fortranOrder ? axes - 1 - a : a)
                .toArray();
        IntFunction<Box> blocks = pe -> {
            int[] places = grid.placesOf(pe);
            long[] counts = new long[axes];
            long[] strides = new long[axes];
            long base = 0;
            long stride = 1;
            for (int i = axes - 1; i >= 0; i--) {
                Axis axis = grid.axes().get(order[i]);
                counts[i] = axis.count(places[order[i]]);
                strides[i] = stride;
                base += axis.start(places[order[i]]) * stride;
                stride *= axis.cells();
            }
            return new Box(base, counts, strides);
        };
        Box own = new Box(
                grid.length() == 0
                        ? 0
                        : grid.index(IntStream.range(0, axes).map(grid::start).toArray()),
                Arrays.stream(order).mapToLong(grid::count).toArray(),
                Arrays.stream(order).mapToLong(grid::stride).toArray());
        return new SpreadArray(
                grid.team(), Arrays.stream(grid.shape()).asLongStream().boxed().toList(), blocks, own, local);
    }

    Element type() {
        return Element.of(local);
    }

    long length() {
        return shape.stream().reduce(1L, Math::multiplyExact);
    }

    long localBytes() {
        return own.size() * type().bytes();
    }

    String describe() {
        return NpyHeader.describe(type().toString(), shape);
    }

    /** Collective. Fills an empty file that member 0 has made, and returns the checksum of this member's part. */
    Checksum write(Agreement call, Path file) {
        Packer packer = new Packer();
        return jointFile(call)
                .write(
                        file,
                        NpyHeader.encode(type(), shape),
                        (first, count, piece) -> packer.pack(local, own, first, count, piece, 0));
    }

    /** Collective. The header is of this array's type, shape and order. */
    void read(Agreement call, InputFile file, NpyHeader header) {
        Packer packer = new Packer();
        jointFile(call).read(file, header.bytes(), (first, count, piece) -> {
            if (header.isBigEndian()) {
                type().swapBytes(piece, count);
            }
            packer.unpack(null, local, own, first, count, piece, 0);
        });
    }

    private JointFile jointFile(Agreement call) {
        return new JointFile(team, call, type().bytes(), length(), holdings);
    }
}
