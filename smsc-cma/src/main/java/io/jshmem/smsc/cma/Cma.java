package io.jshmem.smsc.cma;

import io.jshmem.os.CrossMemory;
import io.jshmem.spi.Job;
import io.jshmem.spi.PeerAddresses;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.Settings;
import io.jshmem.spi.smsc.SingleCopy;
import jakarta.inject.Inject;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Single copy by process number and address. The kernel knows no regions, so the initiator checks everything. */
final class Cma implements SingleCopy {
    private static final String PTRACER = "smsc.cma.ptracer";

    private final Job job;
    private final long tracer;
    private final LongAdder bytes = new LongAdder();
    private volatile @Nullable PeerAddresses peers;

    @Inject
    Cma(Settings settings, Job job) {
        this.job = job;
        long chosen = switch (settings.getString(PTRACER)) {
            case "parent" -> CrossMemory.parentPid();
            case "any" -> CrossMemory.ANY_TRACER;
            case "none" -> CrossMemory.NO_TRACER;
            default -> throw settings.invalid(PTRACER, "it must be parent, any or none");
        };
        tracer = job.neighbours().length > 1 ? chosen : CrossMemory.NO_TRACER;
    }

    @Override
    public byte[] address() {
        if (tracer != CrossMemory.NO_TRACER) {
            CrossMemory.allowTracer(tracer);
        }
        return Beacon.OWN.pack();
    }

    @Override
    public void connect(PeerAddresses peers) {
        this.peers = peers;
        int[] neighbours = job.neighbours();
        int next = neighbours[(Arrays.binarySearch(neighbours, job.myPe()) + 1) % neighbours.length];
        Beacon beacon = reach(next);
        // PEs that are threads need no exception from Yama.
        if (tracer != CrossMemory.NO_TRACER && beacon.nonce() == Beacon.OWN.nonce()) {
            CrossMemory.allowTracer(CrossMemory.NO_TRACER);
        }
    }

    private Beacon reach(int pe) {
        Beacon beacon =
                Beacon.unpack(pe, Objects.requireNonNull(peers, "not connected").of(pe));
        beacon.tryReaching(pe);
        return beacon;
    }

    @Override
    public Set<Feature> features() {
        return Set.of();
    }

    @Override
    public Registration register(Region region) {
        return new Registration() {
            @Override
            public byte[] packKey() {
                return CmaMemory.pack(region);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public Endpoint endpoint(int pe) {
        int pid = reach(pe).pid();
        return packed -> new CmaMemory(pe, pid, packed, bytes);
    }

    @Override
    public Map<String, Long> counters() {
        return Map.of("bytes", bytes.sum());
    }
}
