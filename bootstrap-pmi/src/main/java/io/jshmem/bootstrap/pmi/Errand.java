package io.jshmem.bootstrap.pmi;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Calls to the launcher can block for ever, so they run on a thread of their own while the caller keeps the time. */
final class Errand {
    private Errand() {}

    static CompletableFuture<Void> start(String name, Runnable work) {
        return CompletableFuture.runAsync(work, newThread(name));
    }

    static Executor newThread(String name) {
        return Thread.ofPlatform().name("jshmem-pmi-".concat(name)).daemon()::start;
    }

    /** Whether {@code future} ended, well or badly, within {@code limit}. An interrupt is kept for later. */
    static boolean await(Future<?> future, Duration limit) {
        long start = System.nanoTime();
        long nanos = TimeUnit.NANOSECONDS.convert(limit);
        boolean interrupted = false;
        while (!future.isDone() && System.nanoTime() - start < nanos) {
            try {
                future.get(nanos - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                interrupted = true;
            } catch (ExecutionException | TimeoutException e) {
                break;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return future.isDone();
    }

    static boolean succeeds(String name, Duration limit, Runnable work) {
        CompletableFuture<Void> errand = start(name, work);
        return await(errand, limit) && !errand.isCompletedExceptionally();
    }

    static void pause(Duration time) {
        await(new CompletableFuture<Void>(), time);
    }
}
