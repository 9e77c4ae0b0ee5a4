package io.jshmem.tck;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.NumberType;
import io.jshmem.spi.spml.Transport;
import java.lang.foreign.MemorySegment;
import java.util.function.BooleanSupplier;

/** When operations arrive. Large data goes before a small flag, since the two tend to take different ways. */
final class Ordering {
    private static final long FLAG = 8;
    private static final long DATA = 16;
    private static final long[] SIZES = {8, 1000, 70_000, 1 << 20};

    private Ordering() {}

    private enum Write {
        PUT,
        PUT_NBI,
        POST;

        void word(Route route, long offset, long value) {
            MemorySegment word = MemorySegment.ofArray(new long[] {value});
            route.target().model().write(offset, word);
            switch (this) {
                case PUT -> route.put(offset, word);
                case PUT_NBI -> route.channel().putNbi(route.key(), offset, word);
                case POST -> route.channel().post(route.key(), offset, AtomicOp.SWAP, Long.BYTES, value);
            }
        }
    }

    static void fence(KitPe<Transport> pe, Route route) {
        Channel channel = route.channel();
        Noise noise = new Noise(12);
        for (Write second : Write.values()) {
            for (Write first : Write.values()) {
                first.word(route, FLAG, noise.nextLong());
                channel.fence();
                second.word(route, FLAG, noise.nextLong());
                route.complete();
                route.target().verify(first + ", fence and " + second + " on one word");
            }
            long value = noise.nextLong();
            second.word(route, FLAG, value);
            channel.fence();
            assertEquals(value, route.atomic(FLAG, AtomicOp.ADD, 8, 0, 0), "an atomic after " + second + " and fence");
            for (long size : SIZES) {
                MemorySegment data = noise.next(size);
                long flag = noise.nextLong();
                route.target().model().write(DATA, data);
                channel.putNbi(route.key(), DATA, data);
                channel.fence();
                second.word(route, FLAG, flag);
                pe.waiter().until(() -> route.peek(FLAG, 8) == flag, "a flag to arrive");
                route.target().verify("a put of " + size + " bytes, a fence, and the arrival of a " + second);
                route.complete();
            }
        }
    }

    static void signal(KitPe<Transport> pe, Route route) {
        Noise noise = new Noise(13);
        for (AtomicOp op : new AtomicOp[] {AtomicOp.SWAP, AtomicOp.ADD}) {
            signalOnce(pe, route, op, noise.next(0), noise.nextLong());
            for (long size : SIZES) {
                signalOnce(pe, route, op, noise.next(size), noise.nextLong());
            }
        }
    }

    private static void signalOnce(KitPe<Transport> pe, Route route, AtomicOp op, MemorySegment data, long value) {
        long before = route.model(FLAG, op, 8, value, 0);
        route.target().model().write(DATA, data);
        route.channel().putSignal(route.key(), DATA, data, route.key(), FLAG, op, value);
        pe.waiter().until(() -> route.peek(FLAG, 8) != before, "a signal to arrive");
        route.target().verify("the arrival of the signal " + op + " with " + data.byteSize() + " bytes");
        route.complete();
    }

    /** PE 0 acts alone, and nobody calls progress. */
    static void unattended(KitPe<Transport> pe, Route route) {
        pe.idleBarrier();
        if (pe.number() == 0) {
            Exposed target = route.target();
            BooleanSupplier arrived = () -> target.memory().mismatch(target.modelMemory()) < 0;
            Noise noise = new Noise(14);
            for (long size : SIZES) {
                MemorySegment data = noise.next(size);
                target.model().write(DATA, data);
                route.put(DATA, data);
                pe.waiter().idleUntil(arrived, "a put of " + size + " bytes to arrive with no further call");
            }
            Write.POST.word(route, FLAG, noise.nextLong());
            pe.waiter().idleUntil(arrived, "a posted atomic to arrive with no further call");
            MemorySegment word = MemorySegment.ofArray(new byte[Long.BYTES]);
            route.get(FLAG, word);
            assertEquals(route.peek(FLAG, 8), NumberType.INT64.load(word, 0), "a get from a PE that computes");
            route.complete();
        }
        pe.idleBarrier();
    }
}
