package io.jshmem.it.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.Access;
import io.jshmem.RemoteLongs;
import io.jshmem.Shmem;
import io.jshmem.ShmemException;
import io.jshmem.Stride;
import io.jshmem.SymmetricBytes;
import io.jshmem.SymmetricLongs;
import io.jshmem.Window;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.function.Executable;

/** A mapped file that was cut: the call that touches it throws, and the job goes on. */
public final class CutFileCases {
    private static final int[] SIZES = {64, 16 << 10, 64 << 10, 1 << 20, 8 << 20};

    private CutFileCases() {}

    static void asTheLocalSideOfACopy(Shmem shmem) throws IOException {
        int next = (shmem.myPe() + 1) % shmem.nPes();
        for (int size : SIZES) {
            MemorySegment cut = cutFile(size);
            SymmetricBytes array = shmem.allocateBytes(size);
            Window window = shmem.expose(Access.READ_WRITE, Arena.ofAuto().allocate(size));
            for (var view : List.of(
                    array.on(next), array.on(shmem.myPe()), window.bytes().on(next))) {
                assertFaults(() -> view.put(0, cut));
                assertFaults(() -> view.get(0, cut));
                assertFaults(() -> view.putStrided(0, cut, new Stride(size / 2, size / 2, size / 4, 2)));
                view.put(0, (byte) 7);
                shmem.quiet();
                assertEquals(7, view.get(0));
                shmem.barrierAll();
            }
            window.free();
            array.free();
        }
    }

    static void asAWindow(Shmem shmem) throws IOException {
        int next = (shmem.myPe() + 1) % shmem.nPes();
        for (int size : SIZES) {
            Window window = shmem.expose(Access.READ_WRITE, cutFile(size));
            SymmetricLongs longs = window.longs();
            long[] buffer = new long[size / Long.BYTES];
            assertFaults(() -> longs.copyTo(0, buffer));
            assertFaults(() -> longs.copyFrom(0, buffer));
            assertFaults(() -> longs.fill(0));
            assertFaults(() -> longs.on(next).get(0, buffer));
            assertFaults(() -> longs.on(next).fetchAdd(0, 1));
            assertFaults(() -> {
                longs.on(next).put(0, buffer);
                shmem.quiet();
            });
            window.free();
        }
    }

    /** Compiled code takes another way out of a fault than the interpreter does. */
    static void afterTheJitHasCompiledTheCopy(Shmem shmem) throws IOException {
        MemorySegment sound = mappedFile(4096, false);
        MemorySegment cut = cutFile(4096);
        Window window = shmem.expose(Access.READ_WRITE, sound, cut);
        SymmetricLongs array = shmem.allocateLongs(512);
        int next = (shmem.myPe() + 1) % shmem.nPes();
        RemoteLongs own = array.on(shmem.myPe());
        RemoteLongs theirs = window.longs().on(next);
        for (int round = 0; round < 4; round++) {
            for (int i = 0; i < 100_000; i++) {
                own.put(0, sound);
            }
            assertFaults(() -> own.put(0, cut));
            for (int i = 0; i < 3000; i++) {
                theirs.fetchAdd(0, 1);
            }
            assertFaults(() -> theirs.fetchAdd(512, 1));
        }
        window.free();
        array.free();
    }

    private static void assertFaults(Executable call) {
        Throwable thrown = assertThrows(Throwable.class, call);
        assertTrue(thrown instanceof InternalError || thrown instanceof ShmemException, thrown::toString);
    }

    private static MemorySegment cutFile(int size) throws IOException {
        return mappedFile(size, true);
    }

    private static MemorySegment mappedFile(int size, boolean cut) throws IOException {
        Path path = Files.createTempFile("cut", null);
        try (var file = FileChannel.open(
                path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            MemorySegment mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, size, Arena.ofAuto());
            file.truncate(cut ? 0 : size);
            return mapped;
        }
    }
}
