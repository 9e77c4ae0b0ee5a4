package io.jshmem;

import io.jshmem.mca.Mca;
import io.jshmem.runtime.bootstrap.ThreadJob;
import io.jshmem.runtime.progress.ComponentErrors;
import io.jshmem.runtime.startup.StartUp;
import io.jshmem.runtime.tcp.Discovery;
import io.jshmem.spi.ComponentException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Starts jobs, and knows which one a thread is in, since {@code init} and {@code run} nest. */
final class Jobs {
    private static final ScopedValue<Shmem> THIS_THREADS = ScopedValue.newInstance();
    private static final ReentrantLock JOINING = new ReentrantLock();
    private static @Nullable Shmem thisProcesses;

    private Jobs() {}

    static Shmem init(Map<String, String> settings) {
        if (THIS_THREADS.isBound()) {
            return nest(THIS_THREADS.get(), settings);
        }
        JOINING.lock();
        try {
            if (thisProcesses != null && thisProcesses.isRunning()) {
                return nest(thisProcesses, settings);
            }
            thisProcesses = new Shmem(StartUp.join(StartUp.configure(settings)));
            return thisProcesses;
        } finally {
            JOINING.unlock();
        }
    }

    static void run(Map<String, String> settings, Program program) {
        Objects.requireNonNull(program, "program");
        try {
            runToEnd(init(settings), program);
        } catch (Exception e) {
            throw unchecked(e);
        }
    }

    /** Makes a new PE, whatever else this JVM runs. It takes no lock, since that PE's peers may be joining beside it. */
    static Shmem join(Map<String, String> settings, Rendezvous where) {
        Mca mca = configure(settings, "tcp");
        return ScopedValue.where(Discovery.CURRENT, where.discovery).call(() -> new Shmem(StartUp.join(mca)));
    }

    static void runJoined(Map<String, String> settings, Rendezvous where, Program program) {
        Objects.requireNonNull(program, "program");
        try {
            runAsThisThreads(join(settings, where), program);
        } catch (Exception e) {
            throw unchecked(e);
        }
    }

    static void runThreads(Map<String, String> settings, int pes, Program program) {
        Objects.requireNonNull(program, "program");
        if (pes < 1 || pes > ThreadJob.MOST_PES) {
            throw new IllegalArgumentException("runThreads takes 1 to " + ThreadJob.MOST_PES + " PEs, not " + pes);
        }
        Mca mca = configure(settings, "threads");
        Optional<Throwable> failure =
                newJob(pes, mca).run(() -> runAsThisThreads(new Shmem(StartUp.join(mca)), program));
        if (failure.isPresent()) {
            throw unchecked(failure.get());
        }
    }

    private static Mca configure(Map<String, String> settings, String bootstrap) {
        Map<String, String> all = new LinkedHashMap<>(settings);
        all.put("bootstrap.select", bootstrap);
        return StartUp.configure(all);
    }

    /** Inside the program, {@code init} and {@code run} nest into this PE. */
    private static void runAsThisThreads(Shmem shmem, Program program) throws Exception {
        var _ = ScopedValue.where(THIS_THREADS, shmem).call(() -> {
            runToEnd(shmem, program);
            return shmem;
        });
    }

    private static ThreadJob newJob(int pes, Mca mca) {
        try {
            return new ThreadJob(pes, mca.settings());
        } catch (ComponentException e) {
            throw ComponentErrors.atStartUp(e);
        }
    }

    private static Shmem nest(Shmem running, Map<String, String> settings) {
        if (!settings.isEmpty()) {
            throw new IllegalStateException(
                    "PE " + running.myPe() + " is running already, so it cannot take " + settings.keySet());
        }
        running.nest();
        return running;
    }

    private static void runToEnd(Shmem shmem, Program program) throws Exception {
        int depth = shmem.depth();
        try {
            program.run(shmem);
            while (shmem.depth() >= depth) {
                shmem.shutdown();
            }
        } catch (Throwable e) {
            shmem.fail(e);
            throw e;
        }
    }

    private static RuntimeException unchecked(Throwable failure) {
        return switch (failure) {
            case RuntimeException unchecked -> unchecked;
            case Error error -> throw error;
            default -> new ShmemException(failure.toString(), failure);
        };
    }
}
