package io.jshmem.tck;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.Job;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.Settings;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.CpuAtomics;
import io.jshmem.spi.spml.Messenger;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spi.spml.Transport;
import jakarta.inject.Inject;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Its puts arrive a little later, newest first, as a network may deliver them. */
final class FaultyTransport implements Transport {
    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(1);
    private final Waiter waiter;
    private final FaultyMessenger messenger;
    private final String fault;
    private final Regions regions;

    private record Key(Region region) implements RemoteKey {}

    @Inject
    FaultyTransport(Settings settings, Job job, Waiter waiter) {
        fault = settings.getString("spml.faulty.fault");
        regions = new Regions(fault);
        this.waiter = waiter;
        messenger = new FaultyMessenger(fault, job, this::later);
        thread.prestartCoreThread();
    }

    private void later(Runnable work) {
        Runnable andWake = () -> {
            work.run();
            if (!fault.equals("never-wakes")) {
                waiter.wake();
            }
        };
        // Some faults show only while parcels stay.
        int millis = Set.of("keeps-parcel", "one-parcel", "garbles-when-full").contains(fault) ? 500 : 2;
        var _ = thread.schedule(andWake, millis, TimeUnit.MILLISECONDS);
    }

    @Override
    public Optional<Messenger> messenger() {
        return Optional.of(messenger);
    }

    @Override
    public boolean progress() {
        return messenger.deliver();
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    /** Says whether to go on with an access. */
    private boolean reach(Region region, String access) {
        if (!regions.isOpen(region) && !fault.equals("hides-failed-" + access)) {
            throw new AccessRefusedException("the region is closed");
        }
        return regions.isOpen(region);
    }

    private static MemorySegment byAddress(MemorySegment local) {
        return MemorySegment.ofAddress(local.address()).reinterpret(local.byteSize());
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
            if (!reach(region, "put")) {
                return;
            }
            boolean keeps = fault.equals("keeps-source") || (fault.equals("keeps-registered") && regions.holds(source));
            MemorySegment data = keeps ? source : MemorySegment.ofArray(source.toArray(JAVA_BYTE));
            if (held.isEmpty() && !fault.equals("needs-quiet") && !keeps) {
                later(this::quiet);
            }
            held.push(() -> regions.write(region, offset, data));
        }

        @Override
        public synchronized void putNbi(RemoteKey key, long offset, MemorySegment source) {
            if (fault.equals("keeps-put-address") && source.isNative()) {
                held.push(() -> ((Key) key).region().write(offset, byAddress(source)));
            } else {
                put(key, offset, source);
            }
        }

        @Override
        public synchronized void getNbi(RemoteKey key, long offset, MemorySegment destination) {
            if (fault.equals("keeps-get-address") && destination.isNative()) {
                held.push(() -> get(key, offset, byAddress(destination)));
            } else {
                get(key, offset, destination);
            }
        }

        @Override
        public void get(RemoteKey key, long offset, MemorySegment destination) {
            Region region = ((Key) key).region();
            regions.check(region, offset, destination.byteSize(), false);
            if (reach(region, "get")) {
                region.read(offset, destination);
            }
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
