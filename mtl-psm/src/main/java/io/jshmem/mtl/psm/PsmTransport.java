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
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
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
    private final Station station;
    private final HubShare share;
    private final Hub hub;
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
        station = new Station(job, waiter);
        share = HubShare.open(settings, station);
        hub = share.hub();
        peers = new Peers(share, job, waiter, settings.connectTimeout());
        initiator = new Initiator(hub, station, waiter, settings.longMin());
        messenger = new PsmMessenger(hub, station, peers, job.nPes());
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
        share.jobHasStarted(job.nPes());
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
        return register(
                region.id(),
                computedKeys ? OptionalLong.of(region.id()) : OptionalLong.empty(),
                region.parts(),
                region.writable() ? Rights.READ_WRITE : Rights.READ,
                region.backing().isPresent());
    }

    Registration register(long id, OptionalLong key, List<MemorySegment> ranges, Rights rights, boolean pinnable) {
        OpenRegion region = station.regions().add(id, key, ranges, rights, pinnable);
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
        station.regions().remove(region);
        boolean interrupted = false;
        try {
            for (int turn = 0; region.isPinned(); turn++) {
                if (turn == TURNS_TO_UNPIN) {
                    throw new ComponentException(
                            "region " + region.key() + " stays mapped, since a peer never finished a transfer in it");
                }
                var _ = hub.progress(true);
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

    /** From now on peers hear that this PE has left, rather than that its regions are missing. */
    @Override
    public void stopServing() {
        station.leave();
    }

    @Override
    public boolean progress() {
        return hub.progress(true);
    }

    @Override
    public Map<String, Long> counters() {
        Map<String, Long> all = station.counters().snapshot();
        station.regions().all().forEach(region -> all.putAll(region.counters()));
        return all;
    }

    @Override
    public void close() {
        station.leave();
        try {
            station.regions().all().forEach(this::deregister);
        } finally {
            share.close();
        }
    }
}
