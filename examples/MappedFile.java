import io.jshmem.Access;
import io.jshmem.Op;
import io.jshmem.Program;
import io.jshmem.RemoteBytes;
import io.jshmem.Shmem;
import io.jshmem.Window;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * PE 0 maps a file and exposes it as a window. Every PE reads its share straight from that mapping and counts the
 * bytes of each value. Only PE 0's machine needs the file.
 *
 * <pre>./jshmem run -n 4 examples/MappedFile.java [FILE]</pre>
 *
 * <p>The default file is the JVM's own library.
 */
public record MappedFile(Path file) implements Program {
    private static final int OWNER = 0;
    private static final int CHUNK_BYTES = 1 << 20;
    private static final int BYTE_VALUES = 256;

    public static void main(String[] args) {
        Path jvm = Path.of(System.getProperty("java.home"), "lib", "server", "libjvm.so");
        Shmem.run(new MappedFile(args.length > 0 ? Path.of(args[0]) : jvm));
    }

    @Override
    public void run(Shmem shmem) throws IOException {
        int me = shmem.myPe();

        // Other threads may serve a window, so its arena cannot be a confined one. The collector unmaps this one.
        MemorySegment[] parts = me == OWNER ? new MemorySegment[] {map(Arena.ofAuto())} : new MemorySegment[0];
        Window window = shmem.expose(Access.READ_ONLY, parts); // collective; the other PEs expose nothing
        RemoteBytes contents = window.bytes().on(OWNER);
        long size = contents.length();
        long[] histogram = count(contents, size * me / shmem.nPes(), size * (me + 1) / shmem.nPes());
        shmem.world().allReduce(Op.SUM, histogram);
        window.free();

        if (me == OWNER) {
            if (!Arrays.equals(histogram, countByReading())) {
                throw new IllegalStateException("The counts differ from those of a plain read of " + file);
            }
            IO.println("Verified: " + size + " bytes and " + histogram['\n'] + " newlines in " + file);
        }
    }

    private MemorySegment map(Arena arena) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
        }
    }

    private static long[] count(RemoteBytes contents, long from, long to) {
        long[] counts = new long[BYTE_VALUES];
        byte[] chunk = new byte[CHUNK_BYTES];
        for (long offset = from; offset < to; offset += CHUNK_BYTES) {
            int length = (int) Math.min(CHUNK_BYTES, to - offset);
            contents.get(offset, chunk, 0, length);
            tally(counts, chunk, length);
        }
        return counts;
    }

    private long[] countByReading() throws IOException {
        long[] counts = new long[BYTE_VALUES];
        byte[] chunk = new byte[CHUNK_BYTES];
        try (InputStream in = Files.newInputStream(file)) {
            for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
                tally(counts, chunk, length);
            }
        }
        return counts;
    }

    private static void tally(long[] counts, byte[] chunk, int length) {
        for (int i = 0; i < length; i++) {
            counts[Byte.toUnsignedInt(chunk[i])]++;
        }
    }
}
