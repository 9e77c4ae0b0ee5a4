package io.jshmem.data.table;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import io.jshmem.Codec;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The merge of counts and sums, on the word that holds a number's little-endian bytes. Here the JIT sees the boxes being
 * made and opened, and removes them, which it cannot do through a codec.
 */
final class NumberMerge {
    private NumberMerge() {}

    /** Null for values of any other codec. The JIT cannot remove the boxes of {@code valueOf}, which may be cached ones. */
    @SuppressWarnings({"unchecked", "deprecation", "BoxedPrimitiveConstructor"})
    static <V> @Nullable LongBinaryOperator of(Codec<V> values, BinaryOperator<V> merge) {
        if (values.equals(Codec.of(Long.class))) {
            BinaryOperator<Long> longs = (BinaryOperator<Long>) merge;
            return (a, b) -> checked(longs.apply(new Long(a), new Long(b)));
        } else if (values.equals(Codec.of(Integer.class))) {
            BinaryOperator<Integer> ints = (BinaryOperator<Integer>) merge;
            return (a, b) -> checked(ints.apply(new Integer((int) a), new Integer((int) b)));
        } else if (values.equals(Codec.of(Double.class))) {
            BinaryOperator<Double> doubles = (BinaryOperator<Double>) merge;
            return (a, b) -> doubleToRawLongBits(checked(doubles.apply(longBitsToDouble(a), longBitsToDouble(b))));
        }
        return null;
    }

    static <V> V checked(@Nullable V result) {
        return Objects.requireNonNull(result, "the map's merge returned null");
    }
}
