package io.jshmem.it.matrix.simulated;

import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.bootstrap.Bootstrap;
import io.jshmem.spi.bootstrap.BootstrapComponent;
import jakarta.inject.Inject;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;

/** Joins the one job of a {@link SimulatedCluster}. A failure ends the JVM. */
public final class SimulatedBootstrap implements Bootstrap {
    private static final Map<String, byte[]> PUBLISHED = new ConcurrentHashMap<>();
    private static final Map<Integer, Phaser> FENCE_BY_SIZE = new ConcurrentHashMap<>();

    private final int rank;
    private final int size;
    private final int pesPerNode;

    /** The component {@code simulated}. */
    public static final class Descriptor implements BootstrapComponent {
        @Override
        public String name() {
            return "simulated";
        }

        @Override
        public int interfaceVersion() {
            return INTERFACE_VERSION;
        }

        @Override
        public Probe probe(Settings settings) {
            return Probe.usable("threads on simulated nodes");
        }

        @Override
        public Class<SimulatedBootstrap> moduleClass() {
            return SimulatedBootstrap.class;
        }
    }

    @Inject
    SimulatedBootstrap(Settings settings) {
        size = settings.getInt("bootstrap.simulated.size", 1, 4096);
        rank = settings.getInt("bootstrap.simulated.rank", 0, size - 1);
        pesPerNode = settings.getInt("bootstrap.simulated.pes-per-node", 1, size);
    }

    static void endJob(Throwable cause) {
        cause.printStackTrace();
        Runtime.getRuntime().halt(1);
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void publish(String key, byte[] value) {
        if (PUBLISHED.putIfAbsent(rank + "/" + key, value.clone()) != null) {
            throw new IllegalStateException("PE " + rank + " published " + key + " twice");
        }
    }

    @Override
    public void fence() {
        FENCE_BY_SIZE.computeIfAbsent(size, Phaser::new).arriveAndAwaitAdvance();
    }

    @Override
    public byte[] lookup(int pe, String key) {
        return Objects.requireNonNull(PUBLISHED.get(pe + "/" + key), key).clone();
    }

    @Override
    public void abort(int status) {
        Runtime.getRuntime().halt(status);
    }

    @Override
    public void fail(Throwable cause) {
        endJob(cause);
    }

    @Override
    public boolean sharesProcess() {
        return true;
    }

    @Override
    public Optional<String> nodeName() {
        return Optional.of("node-" + rank / pesPerNode);
    }
}
