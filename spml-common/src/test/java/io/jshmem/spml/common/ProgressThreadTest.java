package io.jshmem.spml.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ProgressThreadTest {
    /** EFA's descriptor stays readable for good. A sound one does while another thread takes the work, and then no more. */
    @Test
    void itRestsBetweenEmptyEventsAndStillWaitsForTheNext() throws InterruptedException {
        Semaphore waits = new Semaphore(0);
        ProgressTask stuck = new ProgressTask() {
            @Override
            public Outcome turn() {
                return Outcome.ARMED;
            }

            @Override
            public boolean awaitEvent(int millis) {
                waits.release();
                return true;
            }

            @Override
            public void broke(Throwable cause) {
                throw new AssertionError(cause);
            }
        };
        ProgressThread thread = new ProgressThread("stuck", stuck, 1_000_000);
        long start = System.nanoTime();
        thread.start();
        try {
            waits.acquire(64 + 200);
        } finally {
            thread.stop();
            thread.join(Duration.ofSeconds(30));
        }
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(150));
    }

    /** A sender wakes it with each transfer that it starts. */
    @Test
    void aWaitThatAnotherThreadEndsIsNoMissedEvent() throws InterruptedException {
        Semaphore requests = new Semaphore(0);
        Semaphore waits = new Semaphore(0);
        ProgressTask woken = new ProgressTask() {
            @Override
            public Outcome turn() {
                return requests.tryAcquire() ? Outcome.BUSY : Outcome.ARMED;
            }

            @Override
            public boolean awaitEvent(int millis) {
                requests.release();
                waits.release();
                return false;
            }

            @Override
            public void broke(Throwable cause) {
                throw new AssertionError(cause);
            }
        };
        ProgressThread thread = new ProgressThread("woken", woken, 1_000_000);
        thread.start();
        try {
            assertThat(waits.tryAcquire(50, 30, TimeUnit.SECONDS)).isTrue();
        } finally {
            thread.stop();
            thread.join(Duration.ofSeconds(30));
        }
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
                try {
                    Thread.sleep(millis);
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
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
