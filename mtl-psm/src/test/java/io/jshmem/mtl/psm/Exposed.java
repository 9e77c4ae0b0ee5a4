package io.jshmem.mtl.psm;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;

/** The regions that each target opens. They lie in a file, so that a test sees another process's memory without PSM2. */
final class Exposed {
    static final long HEAP = 0;
    static final long WINDOW = 1;
    static final long READ_ONLY = 2;
    static final long WRITE_ONLY = 3;
    static final long UNKNOWN = 4;

    /** Of each region: over a piece of a long transfer, and no multiple of one. */
    static final int BYTES = 600_000;

    private Exposed() {}

    static MemorySegment map(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE)) {
            return channel.map(FileChannel.MapMode.READ_WRITE, 0, 4L * BYTES, Arena.global());
        }
    }

    static void register(TestPe pe, MemorySegment memory) {
        open(pe, HEAP, Rights.READ_WRITE, of(memory, HEAP));
        open(pe, WINDOW, Rights.READ_WRITE, of(memory, WINDOW));
        open(pe, READ_ONLY, Rights.READ, of(memory, READ_ONLY));
        open(pe, WRITE_ONLY, Rights.WRITE, of(memory, WRITE_ONLY));
    }

    static MemorySegment of(MemorySegment memory, long key) {
        return memory.asSlice(key * BYTES, BYTES);
    }

    private static void open(TestPe pe, long key, Rights rights, MemorySegment range) {
        var _ = pe.transport.register(key, OptionalLong.of(key), List.of(range), rights, key == HEAP);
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
