package io.jshmem.spml.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ProgressThreadTest {
    /** As EFA's does: once it has been readable it stays so, and arming it succeeds all the same. */
    @Test
    void itPollsIfTheDescriptorIsAlwaysReadable() throws InterruptedException {
        Semaphore turns = new Semaphore(0);
        AtomicInteger waits = new AtomicInteger();
        ProgressTask stuck = new ProgressTask() {
            @Override
            public Outcome turn() {
                turns.release();
                return Outcome.ARMED;
            }

            @Override
            public boolean awaitEvent(int millis) {
                waits.incrementAndGet();
                return true;
            }

            @Override
            public void broke(Throwable cause) {
                throw new AssertionError(cause);
            }
        };
        ProgressThread thread = new ProgressThread("stuck", stuck, 1_000_000);
        thread.start();
        try {
            turns.acquire(200);
        } finally {
            thread.stop();
            thread.join(Duration.ofSeconds(30));
        }
        assertThat(waits).hasValue(64);
    }

    /** Some lanes let themselves be armed, and then signal nothing. */
    @Test
    void itGivesUpOnEventsThatDoNotCome() throws InterruptedException {
        Semaphore requests = new Semaphore(0);
        Semaphore answers = new Semaphore(0);
        AtomicInteger waits = new AtomicInteger();
        ProgressTask deaf = new ProgressTask() {
            @Override
            public Outcome turn() {
                if (!requests.tryAcquire()) {
                    return Outcome.ARMED;
                }
                answers.release();
                return Outcome.BUSY;
            }

            // A request comes during each wait.
            @Override
            public boolean awaitEvent(int millis) {
                waits.incrementAndGet();
                requests.release();
                return false;
            }

            @Override
            public void broke(Throwable cause) {
                throw new AssertionError(cause);
            }
        };
        ProgressThread thread = new ProgressThread("deaf", deaf, 1_000_000);
        thread.start();
        try {
            answers.acquire(3);
            for (int i = 0; i < 50; i++) {
                requests.release();
                answers.acquire();
                Thread.sleep(1);
            }
        } finally {
            thread.stop();
            thread.join(Duration.ofSeconds(30));
        }
        assertThat(waits).hasValue(3);
    }
}
