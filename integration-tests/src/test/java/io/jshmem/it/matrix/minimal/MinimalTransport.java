package io.jshmem.it.matrix.minimal;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.Settings;
import io.jshmem.spi.UnregistrableException;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spi.spml.SpmlComponent;
import io.jshmem.spi.spml.Transport;
import jakarta.inject.Inject;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The least that a transport can be, for PEs that share a JVM: it maps nothing and overrides no default. */
public final class MinimalTransport implements Transport {
    private static final Map<Long, Target> TARGETS = new ConcurrentHashMap<>();
    private static final AtomicLong NEXT_KEY = new AtomicLong();

    private final Waiter waiter;

    /** A registered region, and its owner's wait loop. */
    record Target(Region region, Waiter owner) {}

    record RegionKey(long number) implements RemoteKey {
        Target target() {
            Target target = TARGETS.get(number);
            if (target == null) {
                throw new AccessRefusedException("region " + number + " is no longer registered");
            }
            return target;
        }
    }

    /** The component {@code minimal}. */
    public static final class Descriptor implements SpmlComponent {
        @Override
        public String name() {
            return "minimal";
        }

        @Override
        public int interfaceVersion() {
            return INTERFACE_VERSION;
        }

        @Override
        public Probe probe(Settings settings) {
            return Probe.usable("within one JVM");
        }

        @Override
        public Class<MinimalTransport> moduleClass() {
            return MinimalTransport.class;
        }
    }

    @Inject
    MinimalTransport(Waiter waiter) {
        this.waiter = waiter;
    }

    @Override
    public boolean reaches(int pe) {
        return true;
    }

    @Override
    public Registration register(Region region) {
        if (region.backing().isEmpty() && Boolean.getBoolean("minimal.refuses-windows")) {
            throw new UnregistrableException("it takes no windows");
        }
        long number = NEXT_KEY.incrementAndGet();
        TARGETS.put(number, new Target(region, waiter));
        return new Registration() {
            @Override
            public byte[] packKey() {
                return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
            }

            @Override
            public void close() {
                TARGETS.remove(number);
            }
        };
    }

    @Override
    public RemoteKey unpackKey(int pe, byte[] packed) {
        return new RegionKey(ByteBuffer.wrap(packed).getLong());
    }

    @Override
    public Channel openChannel() {
        return new LaggingChannel();
    }

    @Override
    public boolean coherentWithCpu() {
        return true;
    }
}
