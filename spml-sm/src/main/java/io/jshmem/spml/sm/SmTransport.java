package io.jshmem.spml.sm;

import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.NodeServices;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spi.spml.Transport;
import io.jshmem.spi.sshmem.SharedSegment;
import jakarta.inject.Inject;

/** Attaches neighbours' heap segments. */
final class SmTransport implements Transport {
    private final Job job;
    private final NodeServices node;

    @Inject
    SmTransport(Job job, NodeServices node) {
        this.job = job;
        this.node = node;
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
    public Registration register(Region region) {
        byte[] segmentKey = region.backing()
                .flatMap(SharedSegment::key)
                .orElseThrow(() -> new ComponentException("sm cannot open memory that cannot be attached"));
        byte[] key = new PackedKey(region.id(), region.byteSize(), true, true, segmentKey, new byte[0]).pack();
        return new Registration() {
            @Override
            public byte[] packKey() {
                return key.clone();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public RemoteKey unpackKey(int pe, byte[] packed) {
        PackedKey key = PackedKey.unpack(pe, packed);
        return DirectKey.attached(pe, key.regionId(), node.attach(key.segmentKey()));
    }

    @Override
    public Channel openChannel() {
        return new SmChannel();
    }
}
