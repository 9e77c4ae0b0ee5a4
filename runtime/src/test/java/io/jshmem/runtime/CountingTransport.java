package io.jshmem.runtime;

import io.jshmem.spi.Component;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.PeerAddresses;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.Settings;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.CpuAtomics;
import io.jshmem.spi.spml.Messenger;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spi.spml.SpmlComponent;
import io.jshmem.spi.spml.Transport;
import jakarta.inject.Inject;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** A network among threads that maps nothing, counts what passes, and can deliver in lock step. */
public final class CountingTransport implements Transport {
    private static final Map<Address, CountingTransport> ALL = new ConcurrentHashMap<>();
    private static final ScopedValue<LockStep> LOCK_STEP = ScopedValue.newInstance();

    private record Address(long job, int pe) {}

    private record Key(int pe, long region) implements RemoteKey {}

    private final Job job;
    private final boolean coherent;
    private final boolean hasMessenger;
    private final Duration getDelay;
    private final Queue<MemorySegment> parcels = new ConcurrentLinkedQueue<>();
    private Consumer<MemorySegment> listener;
    private final Thread owner = Thread.currentThread();
    private final Map<Long, Region> regions = new ConcurrentHashMap<>();
    private final Set<Integer> endpoints = ConcurrentHashMap.newKeySet();
    private final AtomicLong keys = new AtomicLong();
    private final AtomicLong messages = new AtomicLong();
    private final AtomicLong atomics = new AtomicLong();
    private final AtomicLong farBytes = new AtomicLong();
    private PeerAddresses addresses;

    /** Holds every put until all PEs are waiting or done, and then delivers them all: one round. */
    static final class LockStep extends Phaser {
        private final Queue<Runnable> inFlight = new ConcurrentLinkedQueue<>();

        LockStep(int pes) {
            super(pes);
        }

        /** Runs one PE's part, and returns the rounds that it took. */
        int rounds(Runnable collective) {
            int start = arriveAndAwaitAdvance();
            ScopedValue.where(LOCK_STEP, this).run(collective);
            return arriveAndDeregister() - start;
        }

        @Override
        protected boolean onAdvance(int phase, int parties) {
            while (!inFlight.isEmpty()) {
                inFlight.remove().run();
            }
            return parties == 0;
        }
    }

    @Inject
    CountingTransport(Job job, Settings settings) {
        if (settings.getInt("spml.counting.broken-on", -1, Integer.MAX_VALUE) == job.myPe()) {
            throw new ComponentException("its cable is out");
        }
        this.job = job;
        hasMessenger = settings.getBoolean("spml.counting.messenger");
        getDelay = settings.getDuration("spml.counting.get-delay");
        coherent = settings.getBoolean("spml.counting.coherent");
        ALL.put(new Address(job.id(), job.myPe()), this);
    }

    @Override
    public void connect(PeerAddresses peers) {
        addresses = peers;
    }

    @Override
    public boolean reaches(int pe) {
        return true;
    }

    @Override
    public boolean coherentWithCpu() {
        return coherent;
    }

    @Override
    public Registration register(Region region) {
        regions.put(region.id(), region);
        return new Registration() {
            @Override
            public byte[] packKey() {
                return new byte[] {(byte) region.id()};
            }

            @Override
            public void close() {
                regions.remove(region.id());
            }
        };
    }

    @Override
    public RemoteKey unpackKey(int pe, byte[] packed) {
        keys.incrementAndGet();
        return new Key(pe, packed[0]);
    }

    /** Its parcels arrive only while the target waits. */
    @Override
    public Optional<Messenger> messenger() {
        Messenger messenger = new Messenger() {
            @Override
            public int maxBytes() {
                return 4096;
            }

            @Override
            public boolean trySend(int pe, MemorySegment parcel) {
                count(pe, parcel.byteSize());
                CountingTransport target = ALL.get(new Address(job.id(), pe));
                MemorySegment copy = MemorySegment.ofArray(parcel.toArray(ValueLayout.JAVA_BYTE));
                deliver(target, () -> target.parcels.add(copy));
                return true;
            }

            @Override
            public void listen(Consumer<MemorySegment> arrived) {
                listener = arrived;
            }
        };
        return Optional.of(messenger).filter(_ -> hasMessenger);
    }

    /** Blocks, unlike a real one, so that thousands of waiting threads leave the cores to those with work. */
    @Override
    public boolean progress() {
        if (LOCK_STEP.isBound()) {
            LOCK_STEP.get().arriveAndAwaitAdvance();
        } else if (parcels.isEmpty()) {
            LockSupport.parkNanos(job.nPes() * 100_000L);
        }
        for (MemorySegment parcel = parcels.poll(); parcel != null; parcel = parcels.poll()) {
            listener.accept(parcel);
        }
        return true;
    }

    @Override
    public Channel openChannel() {
        return new Channel() {
            @Override
            public void put(RemoteKey key, long offset, MemorySegment source) {
                Region region = reach(key, source.byteSize());
                MemorySegment copy = MemorySegment.ofArray(source.toArray(ValueLayout.JAVA_BYTE));
                deliver(ALL.get(new Address(job.id(), ((Key) key).pe())), () -> region.write(offset, copy));
            }

            @Override
            public void get(RemoteKey key, long offset, MemorySegment destination) {
                LockSupport.parkNanos(getDelay.toNanos());
                reach(key, destination.byteSize()).read(offset, destination);
            }

            @Override
            public long atomic(RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand) {
                atomics.incrementAndGet();
                return CpuAtomics.apply(reach(key, width).slice(offset, width), 0, op, width, operand, comparand);
            }

            @Override
            public void quiet() {}
        };
    }

    @Override
    public Map<String, Long> counters() {
        return Map.of(
                "endpoints", (long) endpoints.size(),
                "keys", keys.get(),
                "messages", messages.get(),
                "atomics", atomics.get(),
                "far-bytes", farBytes.get());
    }

    @Override
    public void close() {
        ALL.remove(new Address(job.id(), job.myPe()));
    }

    private Region reach(RemoteKey remote, long bytes) {
        Key key = (Key) remote;
        count(key.pe(), bytes);
        return ALL.get(new Address(job.id(), key.pe())).regions.get(key.region());
    }

    private void count(int pe, long bytes) {
        if (endpoints.add(pe)) {
            addresses.of(pe);
        }
        messages.incrementAndGet();
        farBytes.addAndGet(job.isNeighbour(pe) ? 0 : bytes);
    }

    private static void deliver(CountingTransport target, Runnable arrival) {
        if (LOCK_STEP.isBound()) {
            LOCK_STEP.get().inFlight.add(arrival);
        } else {
            arrival.run();
            LockSupport.unpark(target.owner);
        }
    }

    public static final class Descriptor implements SpmlComponent {
        @Override
        public String name() {
            return "counting";
        }

        @Override
        public int interfaceVersion() {
            return Component.INTERFACE_VERSION;
        }

        @Override
        public Probe probe(Settings settings) {
            return Probe.usable("threads of this JVM");
        }

        @Override
        public Class<? extends Transport> moduleClass() {
            return CountingTransport.class;
        }
    }
}
