package io.jshmem.smsc.knem;

import io.jshmem.os.BounceBuffers;
import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.Settings;
import io.jshmem.spi.smsc.SingleCopy;
import jakarta.inject.Inject;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;

/** Single copy between regions that the driver has pinned. A cookie names its owner, so an endpoint holds nothing. */
final class Knem implements SingleCopy {
    private final KnemDevice device;
    private final RegistrationCache cache;
    private final long dmaMin;
    private final LongAdder bytes = new LongAdder();

    @Inject
    Knem(Settings settings) {
        long wanted = settings.getBytes("smsc.knem.dma-min");
        device = new KnemDevice(settings.getString(KnemComponent.DEVICE));
        cache = new RegistrationCache(device);
        dmaMin = device.offersDma() && wanted > 0 ? wanted : Long.MAX_VALUE;
    }

    @Override
    public Set<Feature> features() {
        return Set.of(Feature.NEEDS_REGISTRATION);
    }

    @Override
    public Registration register(Region region) {
        return cache.register(region);
    }

    @Override
    public Endpoint endpoint(int pe) {
        return packed -> new KnemMemory(pe, KnemKey.unpack(pe, packed));
    }

    @Override
    public Map<String, Long> counters() {
        return Map.of("bytes", bytes.sum());
    }

    @Override
    public void close() {
        cache.close();
        device.close();
    }

    private final class KnemMemory implements PeerMemory {
        private final int pe;
        private final KnemKey key;
        private volatile boolean closed;

        KnemMemory(int pe, KnemKey key) {
            this.pe = pe;
            this.key = key;
        }

        @Override
        public void copyTo(long offset, MemorySegment source) {
            copy(offset, source, true);
        }

        @Override
        public void copyFrom(long offset, MemorySegment destination) {
            copy(offset, destination, false);
        }

        private void copy(long offset, MemorySegment local, boolean outward) {
            if (closed || (outward && !key.writable())) {
                throw refused(closed ? "the key is closed" : "its region is read-only");
            }
            // The driver would cut the copy short and report success.
            if (offset < 0 || local.byteSize() > key.length() - offset) {
                throw refused(String.format(
                        Locale.ROOT,
                        "%d bytes at offset %d lie outside its region of %d bytes at 0x%x",
                        local.byteSize(),
                        offset,
                        key.length(),
                        key.base()));
            }
            BounceBuffers.transfer(
                    local,
                    outward,
                    (piece, done) ->
                            device.copy(pe, key.cookie(), offset + done, piece, outward, piece.byteSize() >= dmaMin));
            bytes.add(local.byteSize());
        }

        private AccessRefusedException refused(String reason) {
            return new AccessRefusedException("KNEM cannot copy with PE " + pe + ": " + reason);
        }

        @Override
        public void close() {
            closed = true;
        }
    }
}
