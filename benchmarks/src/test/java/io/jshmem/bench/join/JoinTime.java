package io.jshmem.bench.join;

import io.jshmem.Rendezvous;
import io.jshmem.Shmem;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.Phaser;
import java.util.function.Function;

/** From the call of {@code run} to the program's first line, for two PEs of one JVM whose all-gather costs nothing. */
public final class JoinTime {
    private static final int JOBS = 21;

    private JoinTime() {}

    public static void main(String[] args) throws InterruptedException {
        double[] millis = new double[JOBS];
        for (int job = 0; job < JOBS; job++) {
            String[] lines = new String[2];
            Phaser both = new Phaser(2);
            Thread other = Thread.ofPlatform().start(() -> join(1, lines, both));
            millis[job] = join(0, lines, both);
            other.join();
        }
        Arrays.sort(millis, 1, JOBS);
        System.out.printf(
                Locale.ROOT,
                "join: %.0f ms the first time, then %.0f ms (%.0f-%.0f)%n",
                millis[0],
                millis[JOBS / 2],
                millis[1],
                millis[JOBS - 1]);
    }

    private static double join(int pe, String[] lines, Phaser both) {
        Function<String, String[]> allGather = line -> {
            lines[pe] = line;
            both.arriveAndAwaitAdvance();
            return lines;
        };
        long[] nanos = {-System.nanoTime()};
        Shmem.builder()
                .join(Rendezvous.through(pe, 2, InetAddress.getLoopbackAddress(), allGather))
                .run(_ -> nanos[0] += System.nanoTime());
        return nanos[0] / 1e6;
    }
}
