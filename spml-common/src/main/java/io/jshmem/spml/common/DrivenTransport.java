package io.jshmem.spml.common;

import io.jshmem.spi.PeerAddresses;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.Messenger;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spi.spml.Transport;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

/** A transport to every PE through one {@link Driver}, which all channels of the PE share. */
public abstract class DrivenTransport implements Transport {
    private final Engine engine;
    private final LocalRegions regions;
    private final Messenger messenger;
    private final LongAdder bytes = new LongAdder();

    /** Opens the driver, and starts to serve peers. */
    protected DrivenTransport(Engine engine, Function<Engine, Driver> openDriver) {
        this.engine = engine;
        regions = new LocalRegions(engine);
        messenger = new StagedMessenger(engine);
        engine.start(openDriver.apply(engine));
    }

    @Override
    public final byte[] address() {
        engine.enter();
        try {
            return engine.driver().address();
        } finally {
            engine.unlock();
        }
    }

    @Override
    public final void connect(PeerAddresses peers) {
        engine.learn(peers);
    }

    @Override
    public final boolean reaches(int pe) {
        return true;
    }

    @Override
    public final Registration register(Region region) {
        return regions.register(region);
    }

    @Override
    public final RemoteKey unpackKey(int pe, byte[] packed) {
        return new StagedKey(engine, pe, RegionKey.unpack(pe, packed));
    }

    @Override
    public final Channel openChannel() {
        return new StagedChannel(engine, regions, bytes);
    }

    @Override
    public final Optional<Messenger> messenger() {
        return Optional.of(messenger);
    }

    @Override
    public final boolean seesArrivals() {
        return !engine.driver().usesCard();
    }

    @Override
    public final boolean progress() {
        return engine.progress();
    }

    @Override
    public final Map<String, Long> counters() {
        return Map.of("bytes", bytes.sum());
    }

    /** A peer's put would otherwise land in memory that is no longer mapped. */
    @Override
    public final void stopServing() {
        engine.stop();
    }

    @Override
    public final void close() {
        engine.stop();
        engine.staging().close();
    }
}
