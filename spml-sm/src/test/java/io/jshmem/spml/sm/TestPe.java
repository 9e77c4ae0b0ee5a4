package io.jshmem.spml.sm;

import io.jshmem.mca.Framework;
import io.jshmem.mca.Mca;
import io.jshmem.mca.Wiring;
import io.jshmem.spi.Job;
import io.jshmem.spi.Settings;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.smsc.SingleCopy;
import io.jshmem.spi.spml.NodeServices;
import io.jshmem.spi.sshmem.Attachment;
import io.jshmem.spi.sshmem.MemoryProvider;
import io.jshmem.spi.sshmem.SharedSegment;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** One of three PEs in this JVM: the transport, and the least that it needs of a runtime. */
final class TestPe implements Job, NodeServices, Waiter, AutoCloseable {
    final SmTransport transport = new SmTransport(this, this, this);
    volatile boolean jobFailed;
    SingleCopy singleCopy;

    private final int pe;
    private final Wiring wiring;
    private final MemoryProvider provider;

    TestPe(int pe, Mca mca) {
        this.pe = pe;
        wiring = new Wiring(Map.<Class<?>, Supplier<?>>of(Settings.class, mca::settings, Job.class, () -> this));
        provider = wiring.build(mca.candidates(Framework.SSHMEM).getFirst());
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
    public SharedSegment create(long byteSize) {
        return provider.create(byteSize);
    }

    @Override
    public Attachment attach(byte[] key) {
        return provider.attach(key);
    }

    @Override
    public Optional<SingleCopy> singleCopy() {
        return Optional.ofNullable(singleCopy);
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck") // There are more threads than cores.
    public void until(BooleanSupplier done, String what) {
        while (!done.getAsBoolean()) {
            if (jobFailed) {
                throw new CancellationException(what);
            }
            transport.progress();
            Thread.yield();
        }
    }

    @Override
    public void wake() {}

    @Override
    public void peerLost(int lost, String reason) {
        jobFailed = true;
    }

    @Override
    public void close() {
        transport.close();
        wiring.close();
    }
}
