package io.jshmem.mtl.psm;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.jshmem.spi.Region;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;

/** The regions that each target opens. They lie in a file, so that a test sees another process's memory without PSM2. */
final class Exposed {
    static final long HEAP = 0;
    static final long WINDOW = 1;
    static final long READ_ONLY = 2;

    static final long UNKNOWN = 4;

    /** Of each region: over a piece of a long transfer, and no multiple of one. */
    static final int BYTES = 600_000;

    private Exposed() {}

    static MemorySegment map(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE)) {
            return channel.map(FileChannel.MapMode.READ_WRITE, 0, 3L * BYTES, Arena.global());
        }
    }

    static void register(TestPe pe, MemorySegment memory) {
        for (long key : new long[] {HEAP, WINDOW, READ_ONLY}) {
            var _ = pe.transport.register(
                    Region.ofWindow(key, List.of(of(memory, key)), key != READ_ONLY), key == HEAP);
        }
    }

    static MemorySegment of(MemorySegment memory, long key) {
        return memory.asSlice(key * BYTES, BYTES);
    }

    /** Is PE 2: prints its address, and then only waits for the end of its input, so its progress thread does all. */
    public static void main(String[] args) throws IOException {
        TestPe pe = new TestPe(2);
        register(pe, map(Path.of(args[0])));
        pe.transport.connect(_ -> new byte[0]);
        System.out.println(HexFormat.of().formatHex(pe.transport.address()));
        System.in.readAllBytes();
        pe.transport.close();
    }
}
