package io.jshmem.tck;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.Settings;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.CpuAtomics;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spi.spml.Transport;
import jakarta.inject.Inject;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Its puts arrive a little later, newest first, as a network may deliver them. */
final class FaultyTransport implements Transport {
    private static final Executor LATER = CompletableFuture.delayedExecutor(2, TimeUnit.MILLISECONDS);

    private final String fault;
    private final Regions regions;

    private record Key(Region region) implements RemoteKey {}

    @Inject
    FaultyTransport(Settings settings) {
        fault = settings.getString("spml.faulty.fault");
        regions = new Regions(fault);
    }

    @Override
    public boolean reaches(int pe) {
        return true;
    }

    @Override
    public Registration register(Region region) {
        return regions.register(region);
    }

    @Override
    public RemoteKey unpackKey(int pe, byte[] packed) {
        return new Key(regions.find(packed));
    }

    @Override
    public Channel openChannel() {
        return new Lagging();
    }

    @Override
    public boolean coherentWithCpu() {
        return true;
    }

    private final class Lagging implements Channel {
        private final Deque<Runnable> held = new ArrayDeque<>();

        @Override
        public synchronized void put(RemoteKey key, long offset, MemorySegment source) {
            Region region = ((Key) key).region();
            regions.check(region, offset, source.byteSize(), true);
            MemorySegment data =
                    fault.equals("keeps-source") ? source : MemorySegment.ofArray(source.toArray(JAVA_BYTE));
            if (held.isEmpty() && !fault.equals("needs-quiet") && !fault.equals("keeps-source")) {
                LATER.execute(this::quiet);
            }
            held.push(() -> regions.write(region, offset, data));
        }

        @Override
        public void get(RemoteKey key, long offset, MemorySegment destination) {
            Region region = ((Key) key).region();
            regions.check(region, offset, destination.byteSize(), false);
            region.read(offset, destination);
        }

        @Override
        public long atomic(RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand) {
            Region region = ((Key) key).region();
            regions.check(region, offset, width, op != AtomicOp.READ);
            MemorySegment word = region.slice(offset, width);
            if (fault.equals("loses-updates") && op == AtomicOp.ADD) {
                long old = CpuAtomics.apply(word, 0, AtomicOp.READ, width, 0, 0);
                LockSupport.parkNanos(1);
                var _ = CpuAtomics.apply(word, 0, AtomicOp.SWAP, width, old + operand, 0);
                return old;
            }
            long old = CpuAtomics.apply(word, 0, op, width, operand, comparand);
            return fault.equals("zero-extends") && width == 4 ? old & 0xFFFF_FFFFL : old;
        }

        @Override
        public void fence() {
            if (!fault.equals("ignores-fence")) {
                quiet();
            }
        }

        @Override
        public synchronized void quiet() {
            while (!held.isEmpty()) {
                held.pop().run();
            }
        }
    }
}
