package io.jshmem.mtl.psm;

import io.jshmem.spi.Job;
import io.jshmem.spi.Waiter;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A PE of a job of three, with the least that the transport needs of a runtime. */
final class TestPe implements Job, Waiter {
    static final int LONG_MIN = 64 << 10;

    final AtomicLong wakes = new AtomicLong();
    final PsmTransport transport;
    volatile boolean jobFailed;

    private final int pe;

    TestPe(int pe) {
        this.pe = pe;
        transport = new PsmTransport(
                new PsmSettings("libpsm2.so.2", LONG_MIN, true, Duration.ofSeconds(60), 2_000_000), this, this);
    }

    long counter(String name) {
        return transport.counters().get(name);
    }

    @Override
    public int myPe() {
        return pe;
    }

    @Override
    public int nPes() {
        return 3;
    }

    @Override
    public int nodeOf(int other) {
        return 0;
    }

    @Override
    public long id() {
        return 1;
    }

    @Override
    public void until(BooleanSupplier done, String what) {
        while (!done.getAsBoolean()) {
            if (jobFailed) {
                throw new CancellationException(what);
            }
            if (!transport.progress()) {
                LockSupport.parkNanos(10_000);
            }
        }
    }

    @Override
    public void wake() {
        wakes.incrementAndGet();
    }

    @Override
    public void peerLost(int lost, String reason) {
        jobFailed = true;
    }
}
