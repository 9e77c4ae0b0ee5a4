package io.jshmem.testing;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Plays the KNEM driver behind a plain file. The code under test opens that file and makes the real system calls, with
 * the real numbers and structs, from any process. The offsets here are written out, apart from the product's layouts.
 *
 * <p>It cannot pin pages: where the driver answers from freed memory with old data, this fails or gives new data. Nor
 * does it see a descriptor close, so a region that is not destroyed counts as live.
 */
public final class KnemStandIn implements AutoCloseable {
    /** The ABI version of KNEM 1.1. */
    public static final int ABI = 0xd;

    private static final Path REAL_DEVICE = Path.of("/dev/knem");
    private static final int EBADF = 9;
    private static final int EACCES = 13;
    private static final int EFAULT = 14;
    private static final int EINVAL = 22;
    private static final int ENOSYS = 38;
    private static final int PROT_READ = 1;
    private static final int PROT_WRITE = 2;
    private static boolean servesThisJvm;

    private final Path file;
    private final int abi;
    private final boolean dma;
    private final Map<Long, Pinned> regions = new HashMap<>();
    private final MemorySegment buffer = Arena.ofAuto().allocate(1 << 20);
    private long nextCookie = 0x1234_0000_0001L;
    private long copiedBytes;
    private int dmaCopies;
    private boolean pins = true;

    private record Span(long base, long length) {}

    private record Pinned(int process, int fd, int protection, List<Span> spans) {}

    /** Creates the device file in {@code directory}. */
    public KnemStandIn(Path directory, int abi, boolean dma) throws IOException {
        file = Files.createTempFile(directory, "knem", "").toRealPath();
        this.abi = abi;
        this.dma = dma;
        Seccomp.needsCma();
        IoctlTrap.DRIVERS.put(file, this::ioctl);
    }

    /** Makes stand-ins answer all threads of this JVM, for the rest of its life. */
    public static synchronized void serveThisJvm() {
        if (!servesThisJvm) {
            IoctlTrap.install('K', true);
            servesThisJvm = true;
        }
    }

    /** Makes stand-ins answer {@code body} and the threads and processes that it starts. */
    public static <T> T serving(Supplier<T> body) {
        return Seccomp.onNewThread(() -> {
            IoctlTrap.install('K', false);
            return body.get();
        });
    }

    /** The value for {@code smsc.knem.device}. */
    public Path file() {
        return file;
    }

    /** The real device if this machine has one that we may use, else {@link #file()}. It prints which. */
    public Path realDeviceOrFile() {
        boolean real = Files.isWritable(REAL_DEVICE);
        System.out.println("KNEM under test: " + (real ? REAL_DEVICE : "the stand-in"));
        return real ? REAL_DEVICE : file;
    }

    /** Fails every new region from now on, as the driver does for a device's memory. */
    public synchronized void refuseToPin() {
        pins = false;
    }

    /** The protection of each region that has not been destroyed. */
    public synchronized List<Integer> liveProtections() {
        return regions.values().stream().map(Pinned::protection).toList();
    }

    public synchronized long copiedBytes() {
        return copiedBytes;
    }

    public synchronized int dmaCopies() {
        return dmaCopies;
    }

    private synchronized int ioctl(int thread, int fd, long request, long argument) throws IOException {
        if (!procField(thread, "fdinfo/" + fd, "flags:").endsWith("2")) {
            return -EBADF;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment struct = arena.allocate(request >> 16 & 0x3fff, 8);
            if (!move(thread, argument, struct, false)) {
                return -EFAULT;
            }
            int result = switch ((int) request) {
                case 0x40104b10 -> info(struct);
                case 0xc0204b21 -> create(thread, fd, struct);
                case 0x80084b22 -> destroy(thread, fd, struct.get(JAVA_LONG, 0));
                case 0x80304b33 -> copy(thread, struct);
                default -> -ENOSYS;
            };
            return result < 0 || move(thread, argument, struct, true) ? result : -EFAULT;
        }
    }

    private int info(MemorySegment struct) {
        struct.fill((byte) 0);
        struct.set(JAVA_INT, 0, abi);
        struct.set(JAVA_INT, 4, dma ? 1 : 0);
        return 0;
    }

    private int create(int thread, int fd, MemorySegment struct) throws IOException {
        List<Span> spans = spans(thread, struct);
        int protection = struct.get(JAVA_INT, 16);
        List<String> maps = Files.readAllLines(Path.of("/proc/" + thread + "/maps"));
        String rights = (protection & PROT_WRITE) != 0 ? "rw" : "r";
        if (!pins || !spans.stream().allMatch(span -> isMapped(maps, span, rights))) {
            return -EFAULT;
        }
        regions.put(nextCookie, new Pinned(processOf(thread), fd, protection, spans));
        struct.set(JAVA_LONG, 24, nextCookie++);
        return 0;
    }

    private int destroy(int thread, int fd, long cookie) throws IOException {
        Pinned region = regions.get(cookie);
        if (region == null || region.process() != processOf(thread) || region.fd() != fd) {
            return -EINVAL;
        }
        regions.remove(cookie);
        return 0;
    }

    private int copy(int thread, MemorySegment struct) {
        boolean write = struct.get(JAVA_INT, 12) != 0;
        boolean wantsDma = (struct.get(JAVA_INT, 32) & 1) != 0;
        Pinned region = regions.get(struct.get(JAVA_LONG, 16));
        if (region == null || (wantsDma && !dma) || !Files.exists(Path.of("/proc/" + region.process()))) {
            return -EINVAL;
        }
        if ((region.protection() & (write ? PROT_WRITE : PROT_READ)) == 0) {
            return -EACCES;
        }
        dmaCopies += wantsDma ? 1 : 0;
        List<Span> local = spans(thread, struct);
        boolean good = true;
        // Whichever side ends first ends the copy, with success.
        for (long done = 0; good; ) {
            Span near = from(local, done);
            Span far = from(region.spans(), struct.get(JAVA_LONG, 24) + done);
            MemorySegment piece = buffer.asSlice(0, Math.min(buffer.byteSize(), Math.min(near.length(), far.length())));
            if (piece.byteSize() == 0) {
                break;
            }
            good = write
                    ? move(thread, near.base(), piece, false) && move(region.process(), far.base(), piece, true)
                    : move(region.process(), far.base(), piece, false) && move(thread, near.base(), piece, true);
            done += piece.byteSize();
            copiedBytes += good ? piece.byteSize() : 0;
        }
        struct.set(JAVA_INT, 36, good ? 1 : 2);
        return good || !write ? 0 : -EFAULT;
    }

    /** What is left of the span in which {@code offset} falls. */
    private static Span from(List<Span> spans, long offset) {
        for (Span span : spans) {
            if (offset < span.length()) {
                return new Span(span.base() + offset, span.length() - offset);
            }
            offset -= span.length();
        }
        return new Span(0, 0);
    }

    /** Reads the iovecs, whose address and count open both structs that have any. */
    private static List<Span> spans(int thread, MemorySegment struct) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment vectors = arena.allocate(16L * struct.get(JAVA_INT, 8), 8);
            if (!move(thread, struct.get(JAVA_LONG, 0), vectors, false)) {
                throw new IllegalArgumentException("unreadable iovecs");
            }
            List<Span> spans = new ArrayList<>();
            for (long at = 0; at < vectors.byteSize(); at += 16) {
                spans.add(new Span(vectors.get(JAVA_LONG, at), vectors.get(JAVA_LONG, at + 8)));
            }
            return spans;
        }
    }

    private static boolean isMapped(List<String> maps, Span span, String rights) {
        long reached = span.base();
        for (String line : maps) {
            int dash = line.indexOf('-');
            int space = line.indexOf(' ');
            long end = Long.parseUnsignedLong(line, dash + 1, space, 16);
            if (Long.parseUnsignedLong(line, 0, dash, 16) <= reached
                    && reached < end
                    && line.startsWith(rights, space + 1)) {
                reached = end;
            }
        }
        return reached >= span.base() + span.length();
    }

    private static boolean move(int process, long address, MemorySegment here, boolean outward) {
        try (Arena arena = Arena.ofConfined()) {
            long vectors = arena.allocateFrom(JAVA_LONG, here.address(), here.byteSize(), address, here.byteSize())
                    .address();
            long call = outward ? Seccomp.PROCESS_VM_WRITEV : Seccomp.PROCESS_VM_READV;
            return Seccomp.syscall(call, process, vectors, 1, vectors + 16, 1) == here.byteSize();
        }
    }

    private static int processOf(int thread) throws IOException {
        return Integer.parseInt(procField(thread, "status", "Tgid:"));
    }

    private static String procField(int thread, String file, String label) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + thread + "/" + file)).stream()
                .filter(line -> line.startsWith(label))
                .findFirst()
                .orElseThrow()
                .substring(label.length())
                .strip();
    }

    @Override
    public void close() throws IOException {
        IoctlTrap.DRIVERS.remove(file);
        Files.delete(file);
    }
}
