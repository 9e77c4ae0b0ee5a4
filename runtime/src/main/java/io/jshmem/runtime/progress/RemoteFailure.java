package io.jshmem.runtime.progress;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Another PE's exception and its trace, as the cause of the exception that quotes it here. */
public final class RemoteFailure extends Exception {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_TRACE = 16 << 10;
    private static final int DEEPEST_CAUSE = 32;
    private static final long LONGEST_DEFERRAL_NANOS = 2_000_000_000;

    private final transient @Nullable Health health;

    public RemoteFailure(int pe, String trace, Health health) {
        super("on PE " + pe + ": " + trace, null, false, false);
        this.health = health;
    }

    /** What another PE needs to make one. Its first line describes the exception. */
    public static String traceOf(Throwable thrown) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        String text = trace.toString().stripTrailing();
        return text.length() > LONGEST_TRACE ? text.substring(0, LONGEST_TRACE) + "..." : text;
    }

    /**
     * Call it before reporting {@code thrown} as this PE's end. If that only echoes another PE's exception, this gives that
     * PE the time to report first, so that under any launcher the job's report starts with the first cause.
     */
    public static void deferToOrigin(Throwable thrown) {
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < DEEPEST_CAUSE; depth++, cause = cause.getCause()) {
            if (cause instanceof RemoteFailure remote && remote.health != null) {
                long start = System.nanoTime();
                while (remote.health.isSound() && System.nanoTime() - start < LONGEST_DEFERRAL_NANOS) {
                    LockSupport.parkNanos(1_000_000);
                }
                return;
            }
        }
    }
}
