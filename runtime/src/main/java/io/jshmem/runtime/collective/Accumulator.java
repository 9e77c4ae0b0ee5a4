package io.jshmem.runtime.collective;

import io.jshmem.runtime.memory.Element;
import io.jshmem.runtime.team.Stages;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A block of running results and a block of operands, on the Java heap: the JIT vectorises a loop over two arrays, and
 * not one over two segments.
 */
final class Accumulator {
    private final Element type;
    private MemorySegment results;
    private MemorySegment operands;
    private Object resultArray;
    private Object operandArray;

    private Accumulator(Element type, int bytes) {
        this.type = type;
        results = newBlock(type, bytes / type.width());
        operands = newBlock(type, bytes / type.width());
        resultArray = results.heapBase().orElseThrow();
        operandArray = operands.heapBase().orElseThrow();
    }

    /** {@code last} if it suits, else a new one. */
    static Accumulator reuse(@Nullable Accumulator last, Element type, int bytes) {
        return last != null && last.type == type && last.results.byteSize() >= bytes
                ? last
                : new Accumulator(type, bytes);
    }

    MemorySegment results(long bytes) {
        return results.asSlice(0, bytes);
    }

    MemorySegment operands(long bytes) {
        return operands.asSlice(0, bytes);
    }

    /** Makes the operands the results, and the results the operands. */
    void swap() {
        MemorySegment block = results;
        results = operands;
        operands = block;
        Object array = resultArray;
        resultArray = operandArray;
        operandArray = array;
    }

    void setToIdentity(Reduction reduction, long bytes) {
        for (long at = 0; at < bytes; at += type.width()) {
            type.store(results, at, reduction.identity(at / type.width()));
        }
    }

    /** Combines the operands into the results. */
    void combine(Reduction reduction, long bytes) {
        Elementwise.combine(reduction, resultArray, operandArray, (int) (bytes / type.width()));
    }

    /** Combines all members' stages in their order, and returns a segment that starts with the results. */
    MemorySegment combineStages(Reduction reduction, Stages stages, int members, long bytes) {
        MemorySegment.copy(stages.of(0), 0, results, 0, bytes);
        for (int rank = 1; rank < members; rank++) {
            MemorySegment.copy(stages.of(rank), 0, operands, 0, bytes);
            combine(reduction, bytes);
        }
        return results;
    }

    private static MemorySegment newBlock(Element type, int count) {
        return switch (type) {
            case BYTE -> MemorySegment.ofArray(new byte[count]);
            case SHORT -> MemorySegment.ofArray(new short[count]);
            case INT -> MemorySegment.ofArray(new int[count]);
            case LONG -> MemorySegment.ofArray(new long[count]);
            case FLOAT -> MemorySegment.ofArray(new float[count]);
            case DOUBLE -> MemorySegment.ofArray(new double[count]);
        };
    }
}
