package io.jshmem.it.check;

import io.jshmem.spi.Job;
import io.jshmem.spi.PeerAddresses;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.Settings;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.Messenger;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spi.spml.SpmlComponent;
import io.jshmem.spi.spml.Transport;
import io.jshmem.spml.tcp.TcpComponent;
import jakarta.inject.Inject;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** The transport tcp, with one of the faults that a card might have from PE 1 to PE 2. Parcels are spared. */
public final class PlantedComponent implements SpmlComponent {
    @Override
    public String name() {
        return "planted";
    }

    @Override
    public int interfaceVersion() {
        return INTERFACE_VERSION;
    }

    @Override
    public Probe probe(Settings settings) {
        return Probe.usable("tcp with a fault");
    }

    @Override
    public Class<? extends Transport> moduleClass() {
        return Planted.class;
    }

    private record Key(RemoteKey real, String fault) implements RemoteKey {}

    static final class Planted implements Transport {
        private final Transport tcp;
        private final String fault;
        private final int myPe;
        private final Waiter waiter;

        @Inject
        Planted(Settings settings, Job job, Waiter waiter) throws ReflectiveOperationException {
            var constructor =
                    new TcpComponent().moduleClass().getDeclaredConstructor(Settings.class, Job.class, Waiter.class);
            constructor.setAccessible(true);
            tcp = constructor.newInstance(settings, job, waiter);
            fault = settings.getString("spml.planted.fault");
            myPe = job.myPe();
            this.waiter = waiter;
        }

        @Override
        public RemoteKey unpackKey(int pe, byte[] packed) {
            return new Key(tcp.unpackKey(pe, packed), myPe == 1 && pe == 2 ? fault : "");
        }

        @Override
        public Channel openChannel() {
            return new Faulty(tcp.openChannel(), waiter);
        }

        @Override
        public byte[] address() {
            return tcp.address();
        }

        @Override
        public void connect(PeerAddresses peers) {
            tcp.connect(peers);
        }

        @Override
        public boolean reaches(int pe) {
            return true;
        }

        @Override
        public Registration register(Region region) {
            return tcp.register(region);
        }

        @Override
        public boolean coherentWithCpu() {
            return true;
        }

        @Override
        public Optional<Messenger> messenger() {
            return tcp.messenger();
        }

        @Override
        public boolean progress() {
            return tcp.progress();
        }

        @Override
        public void close() {
            tcp.close();
        }
    }

    private static final class Faulty implements Channel {
        private final Channel real;
        private final Waiter waiter;
        private final List<Runnable> late = new ArrayList<>();
        private int updates;

        Faulty(Channel real, Waiter waiter) {
            this.real = real;
            this.waiter = waiter;
        }

        /** A long put that is reordered waits for the next quiet, whatever fence comes first. */
        @Override
        public void put(RemoteKey key, long offset, MemorySegment source) {
            Key planted = (Key) key;
            if (planted.fault.equals("reorder") && source.byteSize() > 4096) {
                MemorySegment copy = MemorySegment.ofArray(source.toArray(ValueLayout.JAVA_BYTE));
                late.add(() -> real.put(planted.real, offset, copy));
            } else {
                real.put(planted.real, offset, source);
            }
        }

        @Override
        public void get(RemoteKey key, long offset, MemorySegment destination) {
            Key planted = (Key) key;
            if (planted.fault.equals("stall") && destination.byteSize() > 100_000) {
                waiter.until(() -> false, "a get that never ends");
            } else if (planted.fault.equals("delay")) {
                LockSupport.parkNanos(5_000_000);
            }
            real.get(planted.real, offset, destination);
        }

        @Override
        public long atomic(RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand) {
            Key planted = (Key) key;
            boolean lost = planted.fault.equals("lose") && op == AtomicOp.XOR && ++updates == 30;
            return real.atomic(planted.real, offset, op, width, lost ? 0 : operand, comparand);
        }

        @Override
        public void fence() {}

        @Override
        public void quiet() {
            late.forEach(Runnable::run);
            late.clear();
            real.quiet();
        }
    }
}
