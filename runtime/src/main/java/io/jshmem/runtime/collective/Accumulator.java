package io.jshmem.runtime.collective;

import io.jshmem.runtime.link.ArrayBuffer;
import io.jshmem.runtime.link.Buffer;
import io.jshmem.runtime.memory.Element;
import io.jshmem.runtime.team.Attachments;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * A block of running results and a block of operands, on the Java heap: the JIT vectorises a loop over two arrays with one
 * index, and no other. Both stay in the first-level cache.
 */
final class Accumulator implements Attachments.Reducer {
    static final int BLOCK_BYTES = 8 << 10;

    final int blockBytes;
    Reduction reduction;

    private final Object resultArray;
    private final Object operandArray;
    private final ArrayBuffer results;
    private final ArrayBuffer operands;

    Accumulator(Reduction reduction, int blockBytes) {
        this.reduction = reduction;
        this.blockBytes = blockBytes;
        resultArray = newBlock(reduction.type(), blockBytes / reduction.type().width());
        operandArray = newBlock(reduction.type(), blockBytes / reduction.type().width());
        results = ArrayBuffer.of(resultArray);
        operands = ArrayBuffer.of(operandArray);
    }

    void load(Buffer source, long at, long bytes) {
        results.copyFrom(0, source, at, bytes);
    }

    void loadIdentity(long bytes) {
        Element type = reduction.type();
        MemorySegment memory = Objects.requireNonNull(results.segment());
        for (long at = 0; at < bytes; at += type.width()) {
            type.store(memory, at, reduction.identity(at / type.width()));
        }
    }

    void add(Buffer source, long at, long bytes) {
        stage(source, at, bytes);
        addStaged(bytes);
    }

    /** The first half of {@link #add}, for a caller that is about to overwrite the source. */
    void stage(Buffer source, long at, long bytes) {
        operands.copyFrom(0, source, at, bytes);
    }

    void addStaged(long bytes) {
        Elementwise.combine(
                reduction,
                resultArray,
                operandArray,
                (int) bytes / reduction.type().width());
    }

    void loadStaged(long bytes) {
        results.copyFrom(0, operands, 0, bytes);
    }

    void store(Buffer dest, long at, long bytes) {
        dest.copyFrom(at, results, 0, bytes);
    }

    @Override
    public void combine(Buffer sums, long at, Buffer other, long otherAt, long bytes) {
        for (long done = 0; done < bytes; done += blockBytes) {
            long block = Math.min(blockBytes, bytes - done);
            load(sums, at + done, block);
            add(other, otherAt + done, block);
            store(sums, at + done, block);
        }
    }

    /** To receive into: what is written is combined with {@code own} at the same place, and stored in {@code dest}. */
    Buffer combining(Buffer own, Buffer dest) {
        return new Buffer() {
            @Override
            public void read(long at, MemorySegment to, long toAt, long count) {
                dest.read(at, to, toAt, count);
            }

            @Override
            public void write(long at, MemorySegment from, long fromAt, long count) {
                for (long done = 0; done < count; done += blockBytes) {
                    long block = Math.min(blockBytes, count - done);
                    load(own, at + done, block);
                    operands.write(0, from, fromAt + done, block);
                    addStaged(block);
                    store(dest, at + done, block);
                }
            }
        };
    }

    private static Object newBlock(Element type, int count) {
        return switch (type) {
            case BYTE -> new byte[count];
            case SHORT -> new short[count];
            case INT -> new int[count];
            case LONG -> new long[count];
            case FLOAT -> new float[count];
            case DOUBLE -> new double[count];
        };
    }
}
