package io.jshmem.it.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.HeapExhaustedException;
import io.jshmem.Shmem;
import io.jshmem.SymmetricBytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** For a column whose {@code memheap.max-size} is {@link #CAP}. */
public final class CapCases {
    static final long CAP = 256 << 20;

    private static final long MIB = 1 << 20;

    private CapCases() {}

    static void onlyWhatArraysHoldCounts(Shmem shmem) {
        List<SymmetricBytes> arrays = LongStream.of(16, 64, 1, 100, 75)
                .mapToObj(size -> shmem.allocateBytes(size * MIB))
                .toList();
        String message = assertThrows(HeapExhaustedException.class, () -> shmem.allocateBytes(1))
                .getMessage();
        assertTrue(message.contains("raise memheap.max-size"), message);
        arrays.forEach(SymmetricBytes::free);
    }

    static void anArrayOfOverHalfTheCapShrinksAndGrows(Shmem shmem) {
        SymmetricBytes array = shmem.allocateBytes(150 * MIB);
        array.set(125 * MIB - 1, (byte) 7);
        array = array.resize(125 * MIB).resize(CAP);
        assertEquals(7, array.get(125 * MIB - 1));
        array.free();
    }

    static void randomRequestsAreNeverRefusedBelowTheCap(Shmem shmem) {
        SplittableRandom random = new SplittableRandom(5);
        List<SymmetricBytes> live = new ArrayList<>();
        long held = 0;
        for (int step = 0; step < 200; step++) {
            long size = 1 + random.nextLong(1L << random.nextInt(18, 28));
            SymmetricBytes old =
                    live.isEmpty() || random.nextInt(3) > 0 ? null : live.remove(random.nextInt(live.size()));
            long leaving = old == null ? 0 : old.length();
            while (held - leaving + size > CAP) {
                SymmetricBytes freed = live.remove(random.nextInt(live.size()));
                held -= freed.length();
                assertEquals(1, freed.get(0));
                freed.free();
            }
            SymmetricBytes array = old == null ? shmem.allocateBytes(size) : old.resize(size);
            assertEquals(old == null ? 0 : 1, array.get(0));
            array.set(0, (byte) 1);
            live.add(array);
            held += size - leaving;
        }
        live.forEach(SymmetricBytes::free);
    }

    static void aLargeArrayGoesBackToTheSystemAtFree(Shmem shmem) throws IOException {
        SymmetricBytes large = shmem.allocateBytes(200 * MIB);
        SymmetricBytes later = shmem.allocateBytes(MIB);
        large.fill((byte) 1);
        long before = residentSharedBytes();
        large.free();
        long returned = before - residentSharedBytes();
        assertTrue(returned >= 190 * MIB, returned + " bytes went back");
        later.free();
    }

    private static long residentSharedBytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("RssShmem:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
                .sum();
    }
}
