package io.jshmem.runtime.bootstrap;

import io.jshmem.spi.bootstrap.Bootstrap;
import io.jshmem.spi.bootstrap.JobListener;
import java.net.InetAddress;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** A bootstrap whose PEs all live in this JVM. */
abstract class InProcessBootstrap implements Bootstrap {
    private final ThreadJobState state;
    private final int rank;
    private final AtomicLong lookups = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();

    InProcessBootstrap(ThreadRank place) {
        state = place.state();
        rank = place.rank();
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return state.size();
    }

    @Override
    public void publish(String key, byte[] value) {
        state.publish(rank, key, value);
    }

    @Override
    public void fence() {
        state.fence();
    }

    @Override
    public byte[] lookup(int pe, String key) {
        byte[] value = state.lookup(pe, key);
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
        state.exit(rank, status);
    }

    @Override
    public void fail(Throwable cause) {
        state.fail(rank, cause);
    }

    @Override
    public void listen(JobListener listener) {
        state.listen(rank, listener);
    }

    @Override
    public void stalled(Optional<String> waitingFor) {
        state.stalled(rank, waitingFor.isPresent());
    }

    @Override
    public Optional<InetAddress> localAddress() {
        return Optional.of(InetAddress.getLoopbackAddress());
    }
}
