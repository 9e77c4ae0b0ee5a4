package io.jshmem.it.matrix;

import io.jshmem.PeerFailedException;
import io.jshmem.Program;
import io.jshmem.Shmem;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The program of a column's job. The first case that fails ends it, as the other PEs may be waiting for this one. */
public final class CaseRunner implements Program {
    private static final int CASE_DEADLINE_SECONDS = Integer.getInteger("matrix.deadline", 90);
    private static final ScheduledExecutorService WATCHDOG = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().factory());

    private final Scoreboard scoreboard;
    private final List<Case> cases;

    private CaseRunner(String folder) throws ReflectiveOperationException {
        scoreboard = new Scoreboard(Path.of(folder));
        cases = scoreboard.assigned();
    }

    /** Takes the scoreboard's folder and, for a job of threads, their number. */
    public static void main(String[] args) throws ReflectiveOperationException {
        if (args.length == 1) {
            Shmem.run(new CaseRunner(args[0]));
        } else {
            Shmem.runThreads(Integer.parseInt(args[1]), new CaseRunner(args[0]));
        }
    }

    @Override
    public void run(Shmem shmem) {
        int pe = shmem.myPe();
        Thread thread = Thread.currentThread();
        scoreboard.joined(pe);
        for (Case next : cases) {
            Future<?> alarm = WATCHDOG.schedule(() -> giveUp(pe, thread), CASE_DEADLINE_SECONDS, TimeUnit.SECONDS);
            try {
                long start = System.nanoTime();
                next.run(shmem);
                scoreboard.passed(pe, next, (System.nanoTime() - start) / 1_000_000);
                shmem.barrierAll();
            } catch (PeerFailedException consequence) {
                throw consequence;
            } catch (Throwable failure) {
                scoreboard.failed(pe, traceOf(failure));
                throw new IllegalStateException(next.name() + " failed", failure);
            } finally {
                alarm.cancel(false);
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // the task ends the JVM
    private void giveUp(int pe, Thread thread) {
        Throwable position = new AssertionError("no end within " + CASE_DEADLINE_SECONDS + " s");
        position.setStackTrace(thread.getStackTrace());
        scoreboard.failed(pe, traceOf(position));
        // The other PEs get the time to say where they are.
        WATCHDOG.schedule(() -> Runtime.getRuntime().halt(1), 2, TimeUnit.SECONDS);
    }

    private static String traceOf(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
