package io.jshmem.runtime.bootstrap;

import io.jshmem.spi.bootstrap.Bootstrap;
import io.jshmem.spi.bootstrap.JobListener;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** A bootstrap whose PEs all live in this JVM. */
abstract class InProcessBootstrap implements Bootstrap {
    private final Meeting meeting;
    private final int rank;
    private final AtomicLong lookups = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();

    InProcessBootstrap(Seat seat) {
        meeting = seat.meeting();
        rank = seat.rank();
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return meeting.size();
    }

    @Override
    public void publish(String key, byte[] value) {
        meeting.publish(rank, key, value);
    }

    @Override
    public void fence() {
        meeting.fence();
    }

    @Override
    public byte[] lookup(int pe, String key) {
        byte[] value = meeting.lookup(pe, key);
        lookups.incrementAndGet();
        bytes.addAndGet(value.length);
        return value;
    }

    @Override
    public Map<String, Long> counters() {
        return Map.of("lookups", lookups.get(), "bytes", bytes.get());
    }

    @Override
    public void abort(int status) {
        meeting.exit(rank, status);
    }

    @Override
    public void fail(Throwable cause) {
        meeting.fail(rank, cause);
    }

    @Override
    public void listen(JobListener listener) {
        meeting.listen(rank, listener);
    }

    @Override
    public void stalled(Optional<String> waitingFor) {
        meeting.stalled(rank, waitingFor.isPresent());
    }
}
