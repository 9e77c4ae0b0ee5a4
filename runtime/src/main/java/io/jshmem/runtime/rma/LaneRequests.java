package io.jshmem.runtime.rma;

import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Blocks;
import io.jshmem.spi.spml.NumberType;
import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Turns operations on one region into requests on a lane's batch, cutting long ones into pieces. */
record LaneRequests(Lane lane, Batch batch, long regionId, Caller caller) {
    private static final int PIECE = BatchFormat.LONGEST_PIECE;

    void put(long offset, MemorySegment source) {
        for (long done = 0; done < source.byteSize(); done += PIECE) {
            lane.requested(batch, batch.appendPut(caller, regionId, offset + done, piece(source, done)));
        }
    }

    void get(long offset, MemorySegment destination) {
        for (long done = 0; done < destination.byteSize(); done += PIECE) {
            MemorySegment piece = piece(destination, done);
            long word = BatchFormat.word(BatchFormat.GET, (int) piece.byteSize(), offset + done);
            lane.requested(batch, batch.append(caller, regionId, word, 0, 0, 0, piece));
        }
    }

    /** Moves the blocks to or from a packed copy. One block fits a request. */
    void strided(boolean puts, long offset, MemorySegment packed, Blocks blocks) {
        int code = puts ? BatchFormat.PUT_STRIDED : BatchFormat.GET_STRIDED;
        long stride = blocks.remoteStride();
        long each = PIECE / blocks.length();
        for (long done = 0; done < blocks.count(); done += each) {
            long word = BatchFormat.word(code, (int) blocks.length(), offset + done * stride);
            long bytes = Math.min(each, blocks.count() - done) * blocks.length();
            MemorySegment piece = packed.asSlice(done * blocks.length(), bytes);
            lane.requested(
                    batch,
                    puts
                            ? batch.appendStridedPut(caller, regionId, word, stride, piece)
                            : batch.append(caller, regionId, word, 2, stride, bytes, piece));
        }
    }

    void getWord(long offset, Object javaArray, int index) {
        long word = BatchFormat.word(BatchFormat.GET, Long.BYTES, offset);
        lane.requested(batch, batch.appendGet(caller, regionId, word, javaArray, index));
    }

    void atomic(long offset, AtomicOp op, int width, long operand, long comparand, @Nullable LongConsumer result) {
        long word = BatchFormat.word(BatchFormat.ATOMIC, BatchFormat.detailOf(op, width, result != null), offset);
        int words = op == AtomicOp.COMPARE_SWAP ? 2 : 1;
        lane.requested(batch, batch.append(caller, regionId, word, words, operand, comparand, result));
    }

    void addFloating(long offset, NumberType type, long bits, @Nullable LongConsumer result) {
        int detail = BatchFormat.detailOf(AccumulateOp.SUM, type, result != null);
        long word = BatchFormat.word(BatchFormat.ACCUMULATE_ONE, detail, offset);
        lane.requested(batch, batch.append(caller, regionId, word, 1, bits, 0, result));
    }

    void accumulate(long offset, NumberType type, AccumulateOp op, MemorySegment values, @Nullable MemorySegment old) {
        int detail = BatchFormat.detailOf(op, type, old != null);
        for (long done = 0; done < values.byteSize(); done += PIECE) {
            long word = BatchFormat.word(BatchFormat.ACCUMULATE, detail, offset + done);
            MemorySegment result = old == null ? null : piece(old, done);
            lane.requested(batch, batch.appendVector(caller, regionId, word, null, piece(values, done), result));
        }
    }

    void compareSwap(long offset, NumberType type, MemorySegment expected, MemorySegment values, MemorySegment old) {
        int detail = BatchFormat.detailOf(AccumulateOp.SUM, type, true);
        for (long done = 0; done < values.byteSize(); done += PIECE) {
            long word = BatchFormat.word(BatchFormat.COMPARE_SWAP, detail, offset + done);
            lane.requested(
                    batch,
                    batch.appendVector(
                            caller, regionId, word, piece(expected, done), piece(values, done), piece(old, done)));
        }
    }

    private static MemorySegment piece(MemorySegment whole, long from) {
        return whole.byteSize() <= PIECE ? whole : whole.asSlice(from, Math.min(PIECE, whole.byteSize() - from));
    }
}
