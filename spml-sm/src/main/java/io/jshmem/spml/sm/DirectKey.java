package io.jshmem.spml.sm;

import io.jshmem.spi.Region;
import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.CpuAtomics;
import io.jshmem.spi.spml.NumberType;
import io.jshmem.spi.sshmem.Attachment;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A region that this process can address: an attached heap segment, or a region of this PE. */
final class DirectKey extends SmKey {
    private final Region region;
    private final @Nullable Attachment attachment;

    private DirectKey(int pe, Region region, @Nullable Attachment attachment) {
        super(pe, region.byteSize(), region.writable());
        this.region = region;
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
        checkElements(offset, width, width, op != AtomicOp.READ);
        return CpuAtomics.apply(region.slice(offset, width), 0, op, width, operand, comparand);
    }

    @Override
    void accumulate(long offset, NumberType type, AccumulateOp op, MemorySegment values, @Nullable MemorySegment old) {
        checkElements(offset, values.byteSize(), type.width(), true);
        region.forEachPiece(offset, values.byteSize(), (piece, done) -> {
            for (long at = 0; at < piece.byteSize(); at += type.width()) {
                long before = CpuAtomics.accumulate(piece, at, type, op, type.load(values, done + at));
                if (old != null) {
                    type.store(old, done + at, before);
                }
            }
        });
    }

    @Override
    void compareSwap(long offset, NumberType type, MemorySegment expected, MemorySegment values, MemorySegment old) {
        checkElements(offset, values.byteSize(), type.width(), true);
        region.forEachPiece(offset, values.byteSize(), (piece, done) -> {
            for (long at = 0; at < piece.byteSize(); at += type.width()) {
                long value = type.load(values, done + at);
                long comparand = type.load(expected, done + at);
                long before = CpuAtomics.apply(piece, at, AtomicOp.COMPARE_SWAP, type.width(), value, comparand);
                type.store(old, done + at, before);
            }
        });
    }

    private void checkElements(long offset, long length, int width, boolean writes) {
        check(offset, length, writes);
        region.forEachPiece(offset, length, (piece, done) -> {
            if (((piece.address() | piece.byteSize()) & (width - 1)) != 0) {
                throw refused("an element of " + width + " bytes at offset " + (offset + done)
                        + " is misaligned, or straddles two parts");
            }
        });
    }

    @Override
    public void close() {
        if (attachment != null) {
            attachment.close();
        }
    }
}
