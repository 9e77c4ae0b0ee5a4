package io.jshmem;

import io.jshmem.mca.Mca;
import io.jshmem.runtime.bootstrap.ThreadJob;
import io.jshmem.runtime.progress.ComponentErrors;
import io.jshmem.runtime.startup.StartUp;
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

    static void runThreads(Map<String, String> settings, int pes, Program program) {
        Objects.requireNonNull(program, "program");
        if (pes < 1 || pes > ThreadJob.MOST_PES) {
            throw new IllegalArgumentException("runThreads takes 1 to " + ThreadJob.MOST_PES + " PEs, not " + pes);
        }
        Map<String, String> withThreads = new LinkedHashMap<>(settings);
        withThreads.put("bootstrap.select", "threads");
        Mca mca = StartUp.configure(withThreads);
        Optional<Throwable> failure = newJob(pes, mca).run(() -> {
            Shmem shmem = new Shmem(StartUp.join(mca));
            var _ = ScopedValue.where(THIS_THREADS, shmem).call(() -> {
                runToEnd(shmem, program);
                return shmem;
            });
        });
        if (failure.isPresent()) {
            throw unchecked(failure.get());
        }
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
