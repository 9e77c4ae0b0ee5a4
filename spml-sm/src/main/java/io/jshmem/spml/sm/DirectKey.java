package io.jshmem.spml.sm;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.Region;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.CpuAtomics;
import io.jshmem.spi.sshmem.Attachment;
import io.jshmem.spml.common.Request;
import io.jshmem.spml.common.ServedRegion;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A region that this process can address: an attached heap segment, or a region of this PE. */
final class DirectKey extends SmKey {
    final ServedRegion served;
    private final Region region;
    private final @Nullable Attachment attachment;

    private DirectKey(int pe, Region region, @Nullable Attachment attachment) {
        super(pe, region.byteSize(), region.writable());
        this.region = region;
        served = new ServedRegion(region.id(), region);
        this.attachment = attachment;
    }

    static DirectKey own(int pe, Region region) {
        return new DirectKey(pe, region, null);
    }

    static DirectKey attached(int pe, long regionId, Attachment attachment) {
        return new DirectKey(pe, Region.ofWindow(regionId, List.of(attachment.memory()), true), attachment);
    }

    @Override
    public Optional<MemorySegment> mapped() {
        if (region.parts().size() != 1) {
            return Optional.empty();
        }
        MemorySegment memory = region.parts().getFirst();
        return Optional.of(region.writable() ? memory : memory.asReadOnly());
    }

    @Override
    void put(long offset, MemorySegment source) {
        check(offset, source.byteSize(), true);
        region.write(offset, source);
    }

    @Override
    void get(long offset, MemorySegment destination) {
        check(offset, destination.byteSize(), false);
        region.read(offset, destination);
    }

    @Override
    long atomic(long offset, AtomicOp op, int width, long operand, long comparand) {
        checkElements(Request.atomic(op, width, true), offset, width);
        return CpuAtomics.apply(region.slice(offset, width), 0, op, width, operand, comparand);
    }

    @Override
    void update(long code, long offset, MemorySegment operands, MemorySegment comparands, @Nullable MemorySegment old) {
        checkElements(code, offset, operands.byteSize());
        served.update(code, offset, operands.byteSize(), operands, 0, comparands, 0, old, 0);
    }

    private void checkElements(long code, long offset, long length) {
        check(offset, length, Request.writes(code));
        try {
            served.check(code, offset, length);
        } catch (AccessRefusedException e) {
            throw refused(e.getMessage());
        }
    }

    @Override
    public void close() {
        if (attachment != null) {
            attachment.close();
        }
    }
}
