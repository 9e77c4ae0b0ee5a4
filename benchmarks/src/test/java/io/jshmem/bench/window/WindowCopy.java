package io.jshmem.bench.window;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jshmem.Access;
import io.jshmem.Program;
import io.jshmem.RemoteBytes;
import io.jshmem.RemoteLongs;
import io.jshmem.Shmem;
import io.jshmem.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;

/** PE 0 reads PE 1's window through the library and through {@code process_vm_readv}, in turns, into one buffer. */
public final class WindowCopy implements Program {
    private static final int BYTES = 1 << 20;
    private static final int PAIRS = 41;
    private static final int COPIES = 200;
    private static final int SMALL_OPERATIONS = 2000;
    private static final MethodHandle READV = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().findOrThrow("process_vm_readv"),
                    FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG));

    private final Arena arena = Arena.ofAuto();
    private final MemorySegment pattern = arena.allocate(BYTES, 4096);
    private final MemorySegment buffer = arena.allocate(BYTES, 4096);

    public static void main(String[] args) {
        Shmem.run(new WindowCopy());
    }

    @Override
    public void run(Shmem shmem) {
        byte[] random = new byte[BYTES];
        new Random(1).nextBytes(random);
        pattern.copyFrom(MemorySegment.ofArray(random));
        Window window = shmem.expose(Access.READ_WRITE, pattern);
        long pid = shmem.world().broadcast(ProcessHandle.current().pid(), 1);
        long address = shmem.world().broadcast(pattern.address(), 1);
        if (shmem.myPe() == 0) {
            compare(window.bytes().on(1), (int) pid, address);
            if (shmem.counters().getOrDefault("smsc.cma.bytes", 0L) < (long) PAIRS * COPIES * BYTES) {
                throw new IllegalStateException("CMA did not carry the data: " + shmem.counters());
            }
            timeSmallOperations(window.longs().on(1));
        }
        window.free();
    }

    private void compare(RemoteBytes remote, int pid, long address) {
        MemorySegment here = arena.allocateFrom(JAVA_LONG, buffer.address(), BYTES);
        MemorySegment there = arena.allocateFrom(JAVA_LONG, address, BYTES);
        Runnable library = () -> remote.get(0, buffer);
        Runnable bare = () -> readv(pid, here, there);
        double[] ours = new double[PAIRS];
        double[] theirs = new double[PAIRS];
        double[] ratios = new double[PAIRS];
        // The pairs before 0 warm up the JIT.
        for (int pair = -PAIRS; pair < PAIRS; pair++) {
            int i = Math.max(pair, 0);
            ours[i] = bandwidth(library);
            theirs[i] = bandwidth(bare);
            ratios[i] = ours[i] / theirs[i];
        }
        print("window_get_1MiB %.2f GB/s", median(ours));
        print("process_vm_readv_1MiB %.2f GB/s", median(theirs));
        print("ratio %.3f (quartiles %.3f to %.3f)", median(ratios), ratios[PAIRS / 4], ratios[3 * PAIRS / 4]);
    }

    private double bandwidth(Runnable copy) {
        buffer.fill((byte) 0);
        double nanos = nanosEach(COPIES, copy);
        if (buffer.mismatch(pattern) >= 0) {
            throw new IllegalStateException("The copy is wrong at byte " + buffer.mismatch(pattern));
        }
        return BYTES / nanos;
    }

    private void timeSmallOperations(RemoteLongs remote) {
        long first = remote.get(0);
        double[] gets = new double[PAIRS];
        double[] adds = new double[PAIRS];
        for (int i = 0; i < PAIRS; i++) {
            gets[i] = nanosEach(SMALL_OPERATIONS, () -> remote.get(0));
            adds[i] = nanosEach(SMALL_OPERATIONS, () -> remote.fetchAdd(0, 1));
        }
        if (remote.get(0) - first != (long) PAIRS * SMALL_OPERATIONS) {
            throw new IllegalStateException("An update was lost");
        }
        print("window_get_8B %.0f ns", median(gets));
        print("window_fetch_add %.0f ns", median(adds));
    }

    private static double nanosEach(int count, Runnable operation) {
        long start = System.nanoTime();
        for (int i = 0; i < count; i++) {
            operation.run();
        }
        return (double) (System.nanoTime() - start) / count;
    }

    private static void readv(int pid, MemorySegment here, MemorySegment there) {
        long moved;
        try {
            moved = (long) READV.invokeExact(pid, here, 1L, there, 1L, 0L);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
        if (moved != BYTES) {
            throw new IllegalStateException("process_vm_readv returned " + moved);
        }
    }

    /** Sorts the values. */
    private static double median(double[] values) {
        Arrays.sort(values);
        return values[values.length / 2];
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on a program's class path.
    private static void print(String format, Object... values) {
        IO.println(String.format(Locale.ROOT, format, values));
    }
}
