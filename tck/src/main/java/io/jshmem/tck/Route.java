package io.jshmem.tck;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.spi.UnregistrableException;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.CpuAtomics;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spi.spml.Transport;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;

/** A channel and a key to one region. */
record Route(Exposed target, Channel channel, RemoteKey key) implements Path {
    /** Runs a check for each shape, against the next PE and, if the transport reaches it, against this one. */
    static void onEach(KitPe<Transport> pe, List<RegionShape> shapes, Consumer<Route> check) {
        toNext(pe, shapes, check);
        if (pe.count() > 1 && !pe.gather(pe.module().reaches(pe.number())).contains(false)) {
            to(pe, pe.number(), shapes, check);
        }
    }

    static void toNext(KitPe<Transport> pe, List<RegionShape> shapes, Consumer<Route> check) {
        to(pe, pe.next(), shapes, check);
    }

    private static void to(KitPe<Transport> pe, int peer, List<RegionShape> shapes, Consumer<Route> check) {
        for (RegionShape shape : shapes) {
            List<Exposed> all;
            try {
                all = Exposed.onAll(pe, shape, pe.module()::register);
            } catch (UnregistrableException e) {
                assertTrue(
                        !shape.writable() && pe.module().messenger().isPresent(),
                        "only a transport with a messenger may refuse a window, and not a plain one: "
                                + e.getMessage());
                continue;
            }
            check.accept(open(pe, all.get(peer)));
        }
        pe.cleanUpTogether();
    }

    /** Gets the key as a job does: by computing it if the transport can. */
    static Route open(KitPe<Transport> pe, Exposed target) {
        Transport transport = pe.module();
        assertTrue(
                transport.reaches(target.owner()),
                "it does not reach PE " + target.owner() + ". If it serves only other nodes, override nodeOf.");
        RemoteKey key = transport
                .computeKey(target.owner(), target.region().id())
                .orElseGet(() -> transport.unpackKey(
                        target.owner(), target.registration().packKey()));
        pe.defer(key::close);
        Channel channel = transport.openChannel();
        pe.defer(channel::close);
        return new Route(target, channel, key);
    }

    @Override
    public void put(long offset, MemorySegment source) {
        channel.put(key, offset, source);
    }

    @Override
    public void get(long offset, MemorySegment destination) {
        channel.get(key, offset, destination);
    }

    @Override
    public void complete() {
        channel.quiet();
    }

    long atomic(long offset, AtomicOp op, int width, long operand, long comparand) {
        return channel.atomic(key, offset, op, width, operand, comparand);
    }

    /** Applies an atomic to the model, and returns the old value. */
    long model(long offset, AtomicOp op, int width, long operand, long comparand) {
        return CpuAtomics.apply(target.model().slice(offset, width), 0, op, width, operand, comparand);
    }

    /** Reads a word of the region itself, without the transport. */
    long peek(long offset, int width) {
        return CpuAtomics.apply(target.region().slice(offset, width), 0, AtomicOp.READ, width, 0, 0);
    }
}
