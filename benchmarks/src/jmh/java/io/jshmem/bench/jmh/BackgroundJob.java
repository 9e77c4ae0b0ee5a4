package io.jshmem.bench.jmh;

import io.jshmem.Shmem;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A job of threads that sets up and then sleeps, so that JMH's own thread can act as PE 0. */
final class BackgroundJob {
    private final CompletableFuture<Void> finished = new CompletableFuture<>();
    private final CompletableFuture<Void> job;

    /** Returns once every PE has run {@code setUp}. */
    BackgroundJob(int pes, Consumer<Shmem> setUp) {
        CompletableFuture<Void> ready = new CompletableFuture<>();
        job = CompletableFuture.runAsync(
                () -> Shmem.runThreads(pes, shmem -> {
                    setUp.accept(shmem);
                    shmem.barrierAll();
                    ready.complete(null);
                    finished.join();
                }),
                Thread.ofPlatform().daemon()::start);
        CompletableFuture.anyOf(ready, job).join();
    }

    void finish() {
        finished.complete(null);
        job.join();
    }
}
