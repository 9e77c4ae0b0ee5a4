package io.jshmem.runtime.bootstrap;

import io.jshmem.spi.bootstrap.JobListener;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * The {@code --timeout} of {@code jshmem exec}. No launcher of ours watches such a job, so each process keeps the time,
 * says what it waits for, and ends.
 */
public final class ProcessTimeout {
    /** The system property that holds the limit, in milliseconds. */
    public static final String LIMIT = "jshmem.internal.timeout";

    /** Set when time is up. It tells the bootstrap {@code pmi1} which status to end the job with. */
    private static final String STATUS = "jshmem.internal.timeout-status";

    private static final int TIMED_OUT = 124;

    /** The processes did not start together, and the first to end has the others killed before they have spoken. */
    private static final Duration FOR_THE_OTHERS = Duration.ofSeconds(1);

    private static final Duration LEAST_FOR_HOOKS = Duration.ofSeconds(5);

    private static final long MILLIS = Long.getLong(LIMIT, 0);
    private static final Map<Integer, JobListener> JOINED = new ConcurrentSkipListMap<>();
    private static volatile Duration gracePeriod = Duration.ZERO;

    private ProcessTimeout() {}

    /** Starts the clock, if there is a limit. */
    public static void start() {
        if (MILLIS > 0) {
            Thread.ofPlatform().daemon().name("jshmem-timeout").start(ProcessTimeout::endInTime);
        }
    }

    /** A PE of this process has joined its job. */
    public static void watch(int pe, JobListener listener, Duration grace) {
        if (MILLIS > 0) {
            JOINED.put(pe, listener);
            gracePeriod = grace;
        }
    }

    private static void endInTime() {
        try {
            Thread.sleep(MILLIS);
            System.setProperty(STATUS, Integer.toString(TIMED_OUT));
            // On a thread of its own, as the program may hold the stream's lock, or a shutdown hook may never end.
            Thread.ofPlatform().daemon().start(ProcessTimeout::report);
            Thread.sleep(FOR_THE_OTHERS);
            Thread.ofPlatform().daemon().start(() -> System.exit(TIMED_OUT));
            Thread.sleep(gracePeriod.compareTo(LEAST_FOR_HOOKS) > 0 ? gracePeriod : LEAST_FOR_HOOKS);
            Runtime.getRuntime().halt(TIMED_OUT);
        } catch (InterruptedException e) {
            throw new AssertionError("nobody interrupts this thread", e);
        }
    }

    private static void report() {
        String limit = BigDecimal.valueOf(MILLIS, 3).stripTrailingZeros().toPlainString();
        String row = "jshmem: PE %s ran into the --timeout of " + limit + " s, and waits for %s";
        if (JOINED.isEmpty()) {
            System.err.println(String.format(
                    Locale.ROOT, row, System.getProperty("jshmem.pe"), "nothing: it has not joined the job"));
        }
        JOINED.forEach((pe, listener) -> System.err.println(String.format(
                Locale.ROOT, row, pe.toString(), listener.waitingFor().orElse(WaitTable.COMPUTES))));
    }
}
