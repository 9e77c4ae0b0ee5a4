package io.jshmem.tck;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jshmem.spi.spml.AccumulateOp;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.CpuAtomics;
import io.jshmem.spi.spml.NumberType;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** What atomics compute, when nothing competes. */
final class Atomics {
    private static final List<AccumulateOp> ON_REALS =
            List.of(AccumulateOp.SUM, AccumulateOp.PROD, AccumulateOp.MIN, AccumulateOp.MAX);

    /** Vectors start here, so that they cross from one part of a window into the next. */
    private static final long VECTOR_OFFSET = 56;

    private static final int ELEMENTS = 4;

    private Atomics() {}

    static void words(Route route) {
        Noise noise = new Noise(10);
        for (int width : new int[] {4, 8}) {
            for (long offset : new long[] {0, 64 + width, RegionShape.SIZE - width}) {
                for (AtomicOp op : AtomicOp.values()) {
                    word(route, offset, op, width, noise);
                }
                route.target().verify("atomics of " + width + " bytes at offset " + offset);
            }
        }
    }

    private static void word(Route route, long offset, AtomicOp op, int width, Noise noise) {
        String what = op + " of " + width + " bytes at offset " + offset + " of " + route.target();
        long operand = draw(noise, width);
        long matching = route.peek(offset, width);
        assertEquals(
                route.model(offset, op, width, operand, matching),
                route.atomic(offset, op, width, operand, matching),
                "the result of " + what);

        operand = draw(noise, width);
        long differing = ~route.peek(offset, width);
        long expected = route.model(offset, op, width, operand, differing);
        AtomicLong result = new AtomicLong(~expected);
        route.channel().atomicNbi(route.key(), offset, op, width, operand, differing, result::set);
        route.complete();
        assertEquals(expected, result.get(), "the result, after quiet, of a non-blocking " + what);

        if (op != AtomicOp.READ && op != AtomicOp.COMPARE_SWAP) {
            operand = draw(noise, width);
            var _ = route.model(offset, op, width, operand, 0);
            route.channel().post(route.key(), offset, op, width, operand);
            route.complete();
        }
        assertEquals(
                route.model(offset, AtomicOp.READ, width, 0, 0), route.peek(offset, width), "the word after " + what);
    }

    private static long draw(Noise noise, int width) {
        return noise.nextLong() >> (Long.SIZE - width * Byte.SIZE);
    }

    static void vectors(Route route) {
        Noise noise = new Noise(11);
        for (NumberType type : NumberType.values()) {
            MemorySegment start = numbers(type, noise);
            route.target().model().write(VECTOR_OFFSET, start);
            route.put(VECTOR_OFFSET, start);
            route.complete();
            for (AccumulateOp op : type.isFloating() ? ON_REALS : List.of(AccumulateOp.values())) {
                accumulate(route, type, op, numbers(type, noise), false);
                accumulate(route, type, op, numbers(type, noise), true);
            }
            compareSwap(route, type, numbers(type, noise));
        }
    }

    private static void accumulate(Route route, NumberType type, AccumulateOp op, MemorySegment values, boolean fetch) {
        Exposed target = route.target();
        MemorySegment before = target.expected(VECTOR_OFFSET, values.byteSize());
        for (long at = 0; at < values.byteSize(); at += type.width()) {
            MemorySegment element = target.model().slice(VECTOR_OFFSET + at, type.width());
            var _ = CpuAtomics.accumulate(element, 0, type, op, type.load(values, at));
        }
        String what = "an accumulate of " + type + " with " + op;
        route.channel().accumulate(route.key(), VECTOR_OFFSET, type, op, values, fetch ? values : null);
        if (fetch) {
            target.assertSame(before, values, "the old elements from " + what);
        }
        route.complete();
        target.verify(what);
    }

    private static void compareSwap(Route route, NumberType type, MemorySegment values) {
        Exposed target = route.target();
        MemorySegment before = target.expected(VECTOR_OFFSET, values.byteSize());
        MemorySegment comparands = target.expected(VECTOR_OFFSET, values.byteSize());
        type.store(comparands, type.width(), ~type.load(comparands, type.width()));
        for (long at = 0; at < values.byteSize(); at += type.width()) {
            var _ = route.model(
                    VECTOR_OFFSET + at,
                    AtomicOp.COMPARE_SWAP,
                    type.width(),
                    type.load(values, at),
                    type.load(comparands, at));
        }
        MemorySegment old = MemorySegment.ofArray(new byte[(int) values.byteSize()]);
        route.channel().compareSwap(route.key(), VECTOR_OFFSET, type, comparands, values, old);
        target.assertSame(before, old, "the old elements from a compareSwap of " + type);
        route.complete();
        target.verify("a compareSwap of " + type);
    }

    /** Reals are modest, as the bits of a NaN are not specified. */
    private static MemorySegment numbers(NumberType type, Noise noise) {
        MemorySegment numbers = MemorySegment.ofArray(new byte[ELEMENTS * type.width()]);
        for (long at = 0; at < numbers.byteSize(); at += type.width()) {
            long bits = noise.nextLong();
            double real = (double) (bits % 1000) / 7;
            type.store(
                    numbers,
                    at,
                    switch (type) {
                        case INT32, INT64 -> bits;
                        case FLOAT32 -> Float.floatToRawIntBits((float) real);
                        case FLOAT64 -> Double.doubleToRawLongBits(real);
                    });
        }
        return numbers;
    }
}
