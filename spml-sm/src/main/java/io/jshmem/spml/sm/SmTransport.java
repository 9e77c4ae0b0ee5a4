package io.jshmem.spml.sm;

import io.jshmem.os.Warning;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.smsc.SingleCopy;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.NodeServices;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spi.spml.Transport;
import io.jshmem.spml.common.RequestServer;
import io.jshmem.spml.common.ServedRegion;
import jakarta.inject.Inject;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Attaches what can be attached. The request slots and their thread start with the first region that cannot. */
final class SmTransport implements Transport {
    private static final byte[] NO_KEY = {};

    private final Job job;
    private final NodeServices node;
    private final Waiter waiter;
    private final LongAdder requestBytes = new LongAdder();
    private final Map<Long, DirectKey> regions = new ConcurrentHashMap<>();
    private final RequestServer<ServedRegion> requests = new RequestServer<>();
    private final Map<Integer, Neighbour> neighbours = new HashMap<>();
    private final Warning notPinned;
    private final Warning notReached;
    private volatile @Nullable SlotServer server;

    @Inject
    SmTransport(Job job, NodeServices node, Waiter waiter) {
        this.job = job;
        this.node = node;
        this.waiter = waiter;
        notPinned = new Warning(job.myPe());
        notReached = new Warning(job.myPe());
    }

    @Override
    public boolean reaches(int pe) {
        return job.isNeighbour(pe);
    }

    @Override
    public boolean coherentWithCpu() {
        return true;
    }

    @Override
    public boolean progress() {
        SlotServer running = server;
        return running != null && running.serve();
    }

    @Override
    public Registration register(Region region) {
        byte[] heapKey =
                region.backing().isPresent() ? region.backing().get().key().orElse(null) : null;
        // A PE alone on its node is asked by nobody.
        boolean served = heapKey == null && job.neighbours().length > 1;
        byte[] segmentKey = served ? server().key() : heapKey != null ? heapKey : NO_KEY;
        Registration forCopies = served ? registerForCopies(region) : null;
        byte[] copyKey = forCopies != null ? forCopies.packKey() : NO_KEY;
        DirectKey own = DirectKey.own(job.myPe(), region);
        regions.put(region.id(), own);
        requests.add(own.served);
        return new Opened(
                new RegionDescription(
                        region.id(), region.byteSize(), region.writable(), heapKey != null, segmentKey, copyKey),
                own,
                forCopies);
    }

    private synchronized SlotServer server() {
        SlotServer running = server;
        if (running == null) {
            running = new SlotServer(job, node, waiter, requests);
            server = running;
        }
        return running;
    }

    private @Nullable Registration registerForCopies(Region region) {
        SingleCopy singleCopy = node.singleCopy().orElse(null);
        try {
            return singleCopy != null ? singleCopy.register(region) : null;
        } catch (ComponentException e) {
            // A driver cannot pin every kind of mapping, and the request slots need no pinning.
            notPinned.giveOnce("neighbours copy a region of " + region.byteSize()
                    + " bytes through the request slots, which is slower, since smsc cannot register it: "
                    + e.getMessage() + ". Use --mca smsc cma, which pins nothing.");
            return null;
        }
    }

    @Override
    public RemoteKey unpackKey(int pe, byte[] packed) {
        RegionDescription key = RegionDescription.unpack(pe, packed);
        if (pe == job.myPe()) {
            DirectKey own = regions.get(key.regionId());
            if (own == null) {
                throw SmKey.refused(pe, SmKey.REVOKED);
            }
            return own;
        }
        return key.attachable()
                ? DirectKey.attached(pe, key.regionId(), node.attach(key.segmentKey()))
                : new UnmappedKey(pe, key, neighbour(pe, key.segmentKey()));
    }

    private synchronized Neighbour neighbour(int pe, byte[] slotsKey) {
        return neighbours.computeIfAbsent(
                pe,
                _ -> new Neighbour(
                        new Neighbour.Origin(job, node, waiter, this::progress, requestBytes, notReached),
                        pe,
                        slotsKey));
    }

    @Override
    public Channel openChannel() {
        return new SmChannel();
    }

    @Override
    public Map<String, Long> counters() {
        return Map.of("mailbox-bytes", requestBytes.sum());
    }

    @Override
    public synchronized void stopServing() {
        SlotServer running = server;
        if (running != null) {
            running.stop();
        }
    }

    @Override
    public synchronized void close() {
        SlotServer running = server;
        server = null;
        if (running != null) {
            running.close();
        }
        for (Neighbour neighbour : neighbours.values()) {
            neighbour.close();
        }
        neighbours.clear();
    }

    private final class Opened implements Registration {
        private final RegionDescription key;
        private final DirectKey own;
        private final @Nullable Registration forCopies;

        Opened(RegionDescription key, DirectKey own, @Nullable Registration forCopies) {
            this.key = key;
            this.own = own;
            this.forCopies = forCopies;
        }

        @Override
        public byte[] packKey() {
            return key.pack();
        }

        @Override
        public void close() {
            regions.remove(key.regionId(), own);
            own.revoke();
            requests.remove(own.served);
            if (forCopies != null) {
                forCopies.close();
            }
        }
    }
}
