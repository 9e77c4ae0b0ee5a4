package io.jshmem.tck;

import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.Settings;
import io.jshmem.spi.smsc.SingleCopy;
import jakarta.inject.Inject;
import java.lang.foreign.MemorySegment;
import java.util.Set;

final class FaultyCopy implements SingleCopy {
    private final Regions regions;

    @Inject
    FaultyCopy(Settings settings) {
        regions = new Regions(settings.getString("smsc.faulty.fault"));
    }

    @Override
    public Set<Feature> features() {
        return Set.of();
    }

    @Override
    public Registration register(Region region) {
        return regions.register(region);
    }

    @Override
    public Endpoint endpoint(int pe) {
        return key -> new Memory(regions, regions.find(key));
    }

    private record Memory(Regions regions, Region region) implements PeerMemory {
        @Override
        public void copyTo(long offset, MemorySegment source) {
            regions.check(region, offset, source.byteSize(), true);
            regions.write(region, offset, source);
        }

        @Override
        public void copyFrom(long offset, MemorySegment destination) {
            regions.check(region, offset, destination.byteSize(), false);
            long length = regions.fault().equals("drops-tail") ? destination.byteSize() & ~7L : destination.byteSize();
            region.read(offset, destination.asSlice(0, length));
        }
    }
}
