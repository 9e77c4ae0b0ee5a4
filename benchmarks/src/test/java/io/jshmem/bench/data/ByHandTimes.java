package io.jshmem.bench.data;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.jshmem.RemoteDoubles;
import io.jshmem.Shmem;
import io.jshmem.Stride;
import io.jshmem.Team;
import io.jshmem.data.BlockGrid;
import io.jshmem.data.Npy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;

/** Strided transfers and NumPy's files, each after what a user would write instead. The arguments choose among them. */
public final class ByHandTimes {
    private static final int COUNT = 1000;
    private static final int GAP = 10;
    private static final int[] SHAPE = {512, 256, 512};
    private static final int BUFFER_DOUBLES = 1 << 17;

    private ByHandTimes() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            Trials trials = new Trials(shmem.world(), List.of(args));
            strided(shmem, trials);
            if (trials.isChosen("hand_npy_write") || trials.isChosen("hand_npy_read")) {
                npy(trials);
            }
        });
    }

    /** By hand the peer's side is packed, so the target would still have to spread what the scatter has put in place. */
    private static void strided(Shmem shmem, Trials trials) {
        RemoteDoubles remote = shmem.allocateDoubles(COUNT * GAP).on(1);
        double[] local = new double[COUNT * GAP];
        double[] packed = new double[COUNT];
        Arrays.setAll(local, i -> i);
        Runnable put = () -> {
            for (int i = 0; i < COUNT; i++) {
                packed[i] = local[i * GAP];
            }
            remote.put(0, packed);
        };
        Runnable get = () -> {
            remote.get(0, packed);
            for (int i = 0; i < COUNT; i++) {
                local[i * GAP] = packed[i];
            }
        };
        Stride gathering = Stride.elements(1, GAP, COUNT);
        Stride spreading = Stride.elements(GAP, 1, COUNT);
        Stride both = Stride.elements(GAP, GAP, COUNT);
        pair(shmem, trials, "hand_strided_put", put, () -> remote.putStrided(0, local, gathering));
        pair(shmem, trials, "hand_strided_get", get, () -> remote.getStrided(0, local, spreading));
        pair(shmem, trials, "hand_strided_scatter", put, () -> remote.putStrided(0, local, both));
        pair(shmem, trials, "hand_strided_gather", get, () -> remote.getStrided(0, local, both));
    }

    private static void pair(Shmem shmem, Trials trials, String name, Runnable byHand, Runnable ours) {
        if (trials.isChosen(name)) {
            for (Runnable test : List.of(byHand, ours)) {
                trials.report(name, onFirst(shmem.world(), () -> {
                    test.run();
                    shmem.quiet();
                }));
            }
        }
    }

    private static void npy(Trials trials) throws IOException {
        Team team = trials.team();
        BlockGrid grid = BlockGrid.of(team, SHAPE).split(1, 1, 0);
        double[] local = new double[grid.length()];
        double[] whole = new double[team.myPe() == 0 ? SHAPE[0] * SHAPE[1] * SHAPE[2] : 0];
        Arrays.setAll(local, i -> i);
        Arrays.setAll(whole, i -> i);
        Path folder = Path.of(team.values(String.class)
                .broadcast(team.myPe() == 0 ? Files.createTempDirectory("npy").toString() : null, 0));
        Path plain = folder.resolve("plain");
        Path npy = folder.resolve("grid.npy");
        ByteBuffer buffer =
                ByteBuffer.allocateDirect(BUFFER_DOUBLES * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        trials.report("hand_npy_write", onFirst(team, () -> write(plain, whole, buffer)));
        trials.report("hand_npy_write", () -> Npy.write(npy, grid, local));
        Arrays.fill(local, -1);
        trials.report("hand_npy_read", onFirst(team, () -> read(plain, whole, buffer)));
        trials.report("hand_npy_read", () -> Npy.read(npy, grid, local));
        if (team.myPe() == 0) {
            for (Path path : List.of(plain, npy, folder)) {
                Files.delete(path);
            }
        }
        if (local[local.length - 1] != local.length - 1) {
            throw new IllegalStateException("A cell is wrong");
        }
    }

    private static Runnable onFirst(Team team, Runnable work) {
        return team.myPe() == 0 ? work : () -> {};
    }

    private static void write(Path file, double[] array, ByteBuffer buffer) {
        Path draft = file.resolveSibling("draft");
        try (FileChannel channel = FileChannel.open(draft, CREATE_NEW, WRITE)) {
            for (int at = 0; at < array.length; at += BUFFER_DOUBLES) {
                buffer.clear().asDoubleBuffer().put(array, at, BUFFER_DOUBLES);
                while (buffer.hasRemaining()) {
                    channel.write(buffer);
                }
            }
            channel.force(false);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void read(Path file, double[] array, ByteBuffer buffer) {
        try (FileChannel channel = FileChannel.open(file)) {
            for (int at = 0; at < array.length; at += BUFFER_DOUBLES) {
                buffer.clear();
                while (buffer.hasRemaining() && channel.read(buffer) >= 0) {}
                buffer.flip().asDoubleBuffer().get(array, at, BUFFER_DOUBLES);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
