package io.jshmem.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;

/** Plays the engine that starts joined PEs, as threads. */
public final class Together {
    private static final long DEADLINE_NANOS = TimeUnit.SECONDS.toNanos(170);

    private Together() {}

    /** Runs {@code each} with 0 to {@code count - 1} at once, and returns what each threw, or null. */
    public static List<Throwable> run(int count, IntConsumer each) {
        Throwable[] thrown = new Throwable[count];
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int index = i;
            threads.add(Thread.ofPlatform()
                    .daemon()
                    .uncaughtExceptionHandler((_, failure) -> thrown[index] = failure)
                    .start(() -> each.accept(index)));
        }
        long end = System.nanoTime() + DEADLINE_NANOS;
        for (Thread thread : threads) {
            try {
                TimeUnit.NANOSECONDS.timedJoin(thread, end - System.nanoTime());
            } catch (InterruptedException e) {
                throw new AssertionError("Interrupted while PEs ran", e);
            }
            if (thread.isAlive()) {
                throw new AssertionError("A PE did not end: " + Arrays.toString(thread.getStackTrace()));
            }
        }
        return Arrays.asList(thrown);
    }

    /** As {@link #run}, and fails if any threw. */
    public static void succeed(int count, IntConsumer each) {
        AssertionError failures = new AssertionError("Not all PEs ended well");
        for (Throwable thrown : run(count, each)) {
            if (thrown != null) {
                failures.addSuppressed(thrown);
            }
        }
        if (failures.getSuppressed().length > 0) {
            throw failures;
        }
    }

    /** A port on loopback that was free a moment ago. */
    public static InetSocketAddress freeAddress() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return new InetSocketAddress(socket.getInetAddress(), socket.getLocalPort());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
