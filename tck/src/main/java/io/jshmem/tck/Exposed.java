package io.jshmem.tck;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.fail;

import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.sshmem.SharedSegment;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * A registered region, beside a model of what it should hold. PEs are threads, so the one that writes to a region can
 * look at the outcome without the component's help.
 */
record Exposed(
        int owner,
        RegionShape shape,
        Region region,
        Registration registration,
        MemorySegment memory,
        Region model,
        MemorySegment modelMemory) {

    /** Every PE registers a region full of noise until the rule ends, and gets those of all. */
    @SuppressWarnings("MustBeClosedChecker") // the PE closes the arena after the rule
    static List<Exposed> onAll(KitPe<?> pe, RegionShape shape, Function<Region, Registration> register) {
        long id = pe.newRegionId();
        MemorySegment memory;
        Region region;
        if (shape == RegionShape.HEAP) {
            SharedSegment segment = pe.node().createHeap(shape.footprint());
            pe.defer(segment::close);
            memory = segment.memory();
            region = Region.ofHeap(id, segment);
        } else {
            Arena arena = Arena.ofShared();
            pe.defer(arena::close);
            memory = arena.allocate(shape.footprint(), RegionShape.GUARD);
            region = Region.ofWindow(id, shape.cut(memory), shape.writable());
        }
        memory.copyFrom(new Noise(id * pe.count() + pe.number()).next(shape.footprint()));
        MemorySegment modelMemory = MemorySegment.ofArray(new long[(int) shape.footprint() / Long.BYTES])
                .copyFrom(memory);
        Registration registration = register.apply(region);
        pe.defer(registration::close);
        Region model = Region.ofWindow(id, shape.cut(modelMemory), true);
        return pe.gather(new Exposed(pe.number(), shape, region, registration, memory, model, modelMemory));
    }

    /** What the range should hold. */
    MemorySegment expected(long offset, long length) {
        MemorySegment bytes = MemorySegment.ofArray(new byte[(int) length]);
        model.read(offset, bytes);
        return bytes;
    }

    /** Fails unless the region, and the guards around it, equal the model. */
    void verify(String operation) {
        if (memory.mismatch(modelMemory) < 0) {
            return;
        }
        MemorySegment actual = MemorySegment.ofArray(new byte[(int) region.byteSize()]);
        region.read(0, actual);
        assertSame(expected(0, region.byteSize()), actual, "the region after " + operation);
        fail(operation + " wrote outside " + this);
    }

    void assertSame(MemorySegment expected, MemorySegment actual, String what) {
        long at = expected.mismatch(actual);
        if (at >= 0) {
            fail(String.format(
                    Locale.ROOT,
                    "byte %d of %s is 0x%02x, not 0x%02x (%s)",
                    at,
                    what,
                    actual.get(JAVA_BYTE, at),
                    expected.get(JAVA_BYTE, at),
                    this));
        }
    }

    @Override
    public String toString() {
        return shape + " on PE " + owner;
    }
}
