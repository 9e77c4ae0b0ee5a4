package io.jshmem.runtime.profile;

import io.jshmem.memheap.Routes;
import io.jshmem.spi.SetupException;
import io.jshmem.spi.bootstrap.Bootstrap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/** One PE's traffic and waiting time. At shutdown all PEs publish theirs, and PE 0 writes the page. */
public final class Profile {
    private static final String KEY = "profile";

    private final String file;
    private final Bootstrap bootstrap;
    private final RoundTrips roundTrips = new RoundTrips();
    private long start = System.nanoTime();
    private final AtomicLongArray bytes;
    private final AtomicLongArray operations;
    private final AtomicLongArray sizes = new AtomicLongArray(PeProfile.SIZE_CLASSES);
    private final AtomicLongArray waitNanos = new AtomicLongArray(WaitCause.values().length);

    /** Refuses a file that cannot be written now, rather than after the whole run. */
    public Profile(String file, Bootstrap bootstrap) {
        this.file = file;
        this.bootstrap = bootstrap;
        bytes = new AtomicLongArray(bootstrap.size());
        operations = new AtomicLongArray(bootstrap.size());
        if (bootstrap.rank() == 0 && !isWritable(file)) {
            throw new SetupException("runtime.profile: cannot write " + file + ". Name a file in a writable folder.");
        }
    }

    /** Counts {@code count} operations or messages to {@code pe}, of {@code byteCount} bytes together. */
    public void moved(int pe, long byteCount, int count) {
        bytes.addAndGet(PeProfile.cellOf(pe, bytes.length()), byteCount);
        operations.addAndGet(PeProfile.cellOf(pe, bytes.length()), count);
        sizes.addAndGet(PeProfile.sizeClassOf(byteCount / count), count);
    }

    /** The program begins, so start-up is not counted as its time. */
    public void begin() {
        start = System.nanoTime();
    }

    public RoundTrips roundTrips() {
        return roundTrips;
    }

    @SuppressWarnings("EnumOrdinal") // An index into this PE's own array.
    public void waited(WaitCause cause, long nanos) {
        waitNanos.addAndGet(cause.ordinal(), nanos);
    }

    public void publish(Routes routes, Map<String, Long> counters) {
        Map<String, Long> peersByTransport = new TreeMap<>();
        for (int pe = 0; pe < bootstrap.size(); pe++) {
            peersByTransport.merge(routes.nameFor(pe), 1L, Long::sum);
        }
        int cells = PeProfile.cells(bootstrap.size());
        long wallNanos = System.nanoTime() - start;
        PeProfile mine = new PeProfile(
                wallNanos,
                head(bytes, cells),
                head(operations, cells),
                head(sizes, sizes.length()),
                head(waitNanos, waitNanos.length()),
                peersByTransport,
                counters,
                roundTrips.advice(bootstrap.rank(), wallNanos));
        bootstrap.publish(KEY, mine.pack());
    }

    /** A report that cannot be written does not fail a job whose work is done. */
    public void writeReport() {
        List<PeProfile> all = new ArrayList<>();
        for (int pe = 0; pe < bootstrap.size(); pe++) {
            all.add(PeProfile.unpack(bootstrap.lookup(pe, KEY)));
        }
        String program = System.getProperty("sun.java.command", "");
        try {
            Files.writeString(Path.of(file), ReportPage.render(program, all));
        } catch (IOException e) {
            System.err.println("jshmem: cannot write the profile: " + e);
        }
    }

    private static List<Long> head(AtomicLongArray array, int length) {
        return IntStream.range(0, length).mapToObj(array::get).toList();
    }

    private static boolean isWritable(String file) {
        try {
            Path path = Path.of(file).toAbsolutePath();
            Path folder = path.getParent();
            return Files.exists(path)
                    ? Files.isWritable(path) && !Files.isDirectory(path)
                    : folder != null && Files.isDirectory(folder) && Files.isWritable(folder);
        } catch (InvalidPathException e) {
            return false;
        }
    }
}
