package io.jshmem;

/**
 * The shape of a strided transfer, in elements. Strides run from the start of one block to the start of the next, and are
 * at least 1 and at least the block's length.
 *
 * @param destStride where the data lands, for gets too
 * @param sourceStride where the data comes from
 * @param blockLength the elements in each block
 * @param blocks the number of blocks
 */
public record Stride(long destStride, long sourceStride, long blockLength, long blocks) {
    /** Throws IllegalArgumentException if blocks would overlap, or a number is negative. */
    public Stride {
        if (blockLength < 0 || blocks < 0 || Math.min(destStride, sourceStride) < Math.max(blockLength, 1)) {
            throw new IllegalArgumentException("Bad Stride(" + destStride + ", " + sourceStride + ", " + blockLength
                    + ", " + blocks + "): no count may be negative, and no stride below 1 or below the block's length");
        }
    }

    /** Blocks of one element. */
    public static Stride elements(long destStride, long sourceStride, long count) {
        return new Stride(destStride, sourceStride, 1, count);
    }

    /** The elements from the first to the last on the side with this stride; Long.MAX_VALUE if that overflows. */
    long extent(long stride) {
        if (blocks == 0 || blockLength == 0) {
            return 0;
        }
        return blocks - 1 > (Long.MAX_VALUE - blockLength) / stride
                ? Long.MAX_VALUE
                : (blocks - 1) * stride + blockLength;
    }
}
