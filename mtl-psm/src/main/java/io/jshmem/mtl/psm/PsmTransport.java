package io.jshmem.mtl.psm;

import io.jshmem.spi.ComponentException;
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
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** One PE's transport over PSM2. */
final class PsmTransport implements Transport {
    /** A live peer finishes a piece at once; a dead one never does. */
    private static final int TURNS_TO_UNPIN = 250;

    private static final long TURN_NANOS = 1_000_000;

    private final Job job;
    private final boolean computedKeys;
    private final boolean usesCard;
    private final LocalPe localPe;
    private final EndpointLease lease;
    private final SharedEndpoint shared;
    private final Peers peers;
    private final Initiator initiator;
    private final Messenger messenger;

    @Inject
    PsmTransport(Settings settings, Job job, Waiter waiter) {
        this(PsmSettings.from(settings), job, waiter);
    }

    PsmTransport(PsmSettings settings, Job job, Waiter waiter) {
        this.job = job;
        computedKeys = settings.computedKeys();
        usesCard = namesCard(System.getenv().getOrDefault("PSM2_DEVICES", "hfi"));
        localPe = new LocalPe(job, waiter);
        lease = EndpointLease.open(settings, localPe);
        shared = lease.shared();
        peers = new Peers(lease, job, waiter, settings.connectTimeout());
        initiator = new Initiator(shared, localPe, waiter, settings.longMin());
        messenger = new PsmMessenger(shared, localPe, peers, job.nPes());
    }

    private static boolean namesCard(String devices) {
        return Stream.of("hfi", "ips", "ipath").anyMatch(devices.toLowerCase(Locale.ROOT)::contains);
    }

    @Override
    public byte[] address() {
        return peers.ownAddress();
    }

    @Override
    public void connect(PeerAddresses addresses) {
        lease.jobHasStarted(job.nPes());
        peers.lookUpIn(addresses);
    }

    @Override
    public boolean reaches(int pe) {
        return usesCard || job.isNeighbour(pe);
    }

    /** The target's CPU applies every atomic. */
    @Override
    public boolean coherentWithCpu() {
        return true;
    }

    @Override
    public Registration register(Region region) {
        return register(region, region.backing().isPresent());
    }

    Registration register(Region memory, boolean heap) {
        // A random key is negative, so that no region's number equals it.
        long key = computedKeys ? memory.id() : ThreadLocalRandom.current().nextLong(Long.MIN_VALUE, 0);
        OpenRegion region = new OpenRegion(key, memory, heap);
        localPe.regions().add(region);
        return new Registration() {
            @Override
            public byte[] packKey() {
                return PsmKey.pack(region.key());
            }

            @Override
            public void close() {
                deregister(region);
            }
        };
    }

    /** Throws, so that the memory stays mapped, if the library still holds some of it. */
    private void deregister(OpenRegion region) {
        localPe.regions().remove(region);
        boolean interrupted = false;
        try {
            for (int turn = 0; region.isPinned(); turn++) {
                if (turn == TURNS_TO_UNPIN) {
                    throw new ComponentException(
                            "region " + region.key() + " stays mapped, since a peer never finished a transfer in it");
                }
                var _ = shared.progress(true);
                interrupted |= Thread.interrupted();
                LockSupport.parkNanos(TURN_NANOS);
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public RemoteKey unpackKey(int pe, byte[] packed) {
        return PsmKey.unpack(peers, pe, packed);
    }

    @Override
    public Optional<RemoteKey> computeKey(int pe, long regionId) {
        return computedKeys ? Optional.of(new PsmKey(peers, pe, regionId)) : Optional.empty();
    }

    @Override
    public Channel openChannel() {
        return new PsmChannel(initiator);
    }

    @Override
    public Optional<Messenger> messenger() {
        return Optional.of(messenger);
    }

    @Override
    public Optional<String> holdUp() {
        return peers.holdUp();
    }

    /** From now on peers hear that this PE has left, rather than that its regions are missing. */
    @Override
    public void stopServing() {
        localPe.leave();
    }

    @Override
    public boolean progress() {
        return shared.progress(true);
    }

    @Override
    public Map<String, Long> counters() {
        Map<String, Long> all = localPe.counters().snapshot();
        localPe.regions().all().forEach(region -> all.putAll(region.counters()));
        return all;
    }

    @Override
    public void close() {
        localPe.leave();
        try {
            localPe.regions().all().forEach(this::deregister);
        } finally {
            lease.close();
        }
    }
}
