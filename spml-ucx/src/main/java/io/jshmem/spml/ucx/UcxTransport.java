package io.jshmem.spml.ucx;

import io.jshmem.spi.Job;
import io.jshmem.spi.PeerAddresses;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.Settings;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.Messenger;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spi.spml.Transport;
import jakarta.inject.Inject;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;

/** One-sided operations through one UCP worker, which all channels of the PE share. */
final class UcxTransport implements Transport {
    private final boolean coherent;
    private final Worker worker;
    private final UcxChannel.Shared shared;
    private final Messenger messenger;

    @Inject
    UcxTransport(UcxContext context, Settings settings, Job job, Waiter waiter) {
        boolean heapWithoutBlocking = settings.getBoolean("spml.ucx.heap-reg-nb");
        boolean streamOrder = settings.getBoolean("spml.ucx.stream-order");
        coherent = context.usesCpuAtomics();
        worker = new Worker(context, waiter, job.myPe());
        shared = new UcxChannel.Shared(
                worker,
                new Endpoints(worker, job, streamOrder),
                new Staging(context, worker),
                new LocalRegions(context, worker, heapWithoutBlocking),
                new LongAdder());
        messenger = new UcxMessenger(worker, shared.endpoints(), shared.staging());
    }

    @Override
    public byte[] address() {
        return shared.endpoints().ownAddress();
    }

    @Override
    public void connect(PeerAddresses peers) {
        shared.endpoints().learn(peers);
    }

    @Override
    public boolean reaches(int pe) {
        return true;
    }

    @Override
    public boolean coherentWithCpu() {
        return coherent;
    }

    @Override
    public Registration register(Region region) {
        return shared.regions().register(region);
    }

    @Override
    public RemoteKey unpackKey(int pe, byte[] packed) {
        return new UcxKey(worker, pe, PackedKey.unpack(pe, packed));
    }

    @Override
    public Channel openChannel() {
        return new UcxChannel(shared);
    }

    @Override
    public Optional<Messenger> messenger() {
        return Optional.of(messenger);
    }

    @Override
    public boolean progress() {
        return worker.progress();
    }

    @Override
    public Map<String, Long> counters() {
        return Map.of("bytes", shared.bytes().sum());
    }

    /** A peer's put would otherwise land in memory that is no longer mapped. */
    @Override
    public void stopServing() {
        worker.stop();
    }

    @Override
    public void close() {
        worker.stop();
        shared.staging().close();
    }
}
