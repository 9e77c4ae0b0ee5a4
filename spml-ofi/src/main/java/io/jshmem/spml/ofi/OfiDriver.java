package io.jshmem.spml.ofi;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.os.Envelope;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.SetupException;
import io.jshmem.spml.common.Driver;
import io.jshmem.spml.common.Engine;
import io.jshmem.spml.common.NativeLibrary;
import io.jshmem.spml.common.PeerWire;
import io.jshmem.spml.common.Pinned;
import io.jshmem.spml.common.ProgressTask;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A PE's endpoint in libfabric, and its wires. Its address travels in an {@link Envelope}.
 *
 * <pre>length of the provider's name (1) | that name | the endpoint's name</pre>
 */
final class OfiDriver implements Driver {
    /** Stands for the layout of the address and of all messages. */
    private static final char FORMAT = 'O';

    private final Engine engine;
    private final Libfabric library;
    private final int myPe;
    private final Duration connectTimeout;
    private final String provider;
    private final boolean usesCard;
    private final boolean writesMayLandLate;
    private final Fabric fabric;
    private final Queues queues;
    private final byte[] name;
    private final @Nullable OfiWire[] wires;
    private final List<OfiWire> holding = new ArrayList<>();

    OfiDriver(Engine engine, OfiSettings settings, Job job) {
        this.engine = engine;
        library = Libfabric.load(settings);
        myPe = job.myPe();
        connectTimeout = settings.connectTimeout();
        wires = new OfiWire[job.nPes()];
        try (ProviderInfo info = ProviderInfo.best(library, settings)) {
            provider = info.provider();

            fabric = NativeLibrary.keepingSignals(() -> new Fabric(Libfabric.load(settings), info, job.nPes()));
            usesCard = (info.usesCard() && !(info.isEfa() && Efa.emulatesReadsOrWrites(fabric.endpoint())))
                    || !settings.shortMessages();
            writesMayLandLate = usesCard && !info.confirmsDelivery();
            try {
                queues = new Queues(library, info, fabric, new Responder(engine, this, job.nPes())::arrived);
                name = fabric.name();
            } catch (RuntimeException e) {
                fabric.close();
                throw e;
            }
        }
    }

    int myPe() {
        return myPe;
    }

    byte[] name() {
        return name;
    }

    Duration connectTimeout() {
        return connectTimeout;
    }

    boolean writesMayLandLate() {
        return writesMayLandLate;
    }

    String describe(long error) {
        return library.describe(error);
    }

    @Override
    public byte[] address() {
        byte[] label = provider.getBytes(UTF_8);
        return Envelope.seal(Envelope.start(FORMAT, 1 + label.length + name.length)
                .put((byte) label.length)
                .put(label)
                .put(name));
    }

    @Override
    public PeerWire connect(int pe, byte[] address) {
        ByteBuffer in = Envelope.open(FORMAT, address)
                .orElseThrow(() -> new ComponentException(
                        "the libfabric address of PE " + pe + " is damaged, or comes from another version of jshmem"));
        byte[] label = new byte[Byte.toUnsignedInt(in.get())];
        in.get(label);
        String theirs = new String(label, UTF_8);
        if (!theirs.equals(provider)) {
            throw new SetupException("PE " + pe + " uses libfabric's provider " + theirs + " and PE " + myPe + " uses "
                    + provider + ". Install one version on all nodes, and name one provider in spml.ofi.provider.");
        }
        byte[] peerName = new byte[in.remaining()];
        in.get(peerName);
        return wireTo(pe, peerName);
    }

    OfiWire wireTo(int pe, byte[] peerName) {
        OfiWire wire = wires[pe];
        if (wire == null) {
            wire = new OfiWire(engine, this, queues, pe, fabric.insert(pe, peerName));
            wires[pe] = wire;
        }
        return wire;
    }

    /** For a PE whose greeting has arrived. */
    OfiWire knownWire(int pe) {
        return Objects.requireNonNull(wires[pe]);
    }

    void retryLater(OfiWire wire) {
        holding.add(wire);
        engine.wakeProgressThread();
    }

    @Override
    public Pinned pin(MemorySegment memory, boolean writable, boolean heap) {
        engine.enter();
        try {
            return new MemoryRegion(fabric.register(memory, writable));
        } finally {
            engine.unlock();
        }
    }

    @Override
    public boolean poll() {
        boolean worked = queues.poll();
        for (int i = holding.size() - 1; i >= 0; i--) {
            worked |= holding.get(i).retry();
            if (!holding.get(i).holdsAny()) {
                holding.set(i, holding.getLast());
                holding.removeLast();
            }
        }
        return worked;
    }

    /** No event says that there is room again. */
    @Override
    public ProgressTask.Outcome arm() {
        return holding.isEmpty() ? fabric.arm() : ProgressTask.Outcome.IDLE;
    }

    @Override
    public int descriptor() {
        return fabric.descriptor();
    }

    @Override
    public boolean usesCard() {
        return usesCard;
    }

    @Override
    public void stop() {
        fabric.close();
    }

    private final class MemoryRegion implements Pinned {
        private final Fid region;
        private final long handle;
        private final long key;
        private boolean closed;

        MemoryRegion(Fid region) {
            this.region = region;
            handle = region.get("mem_desc");
            key = region.get("key");
        }

        @Override
        public long handle() {
            return handle;
        }

        @Override
        public byte[] remoteKey() {
            return ByteBuffer.allocate(Long.BYTES).putLong(key).array();
        }

        @Override
        public void close() {
            engine.lock();
            try {
                if (!closed) {
                    closed = true;
                    fabric.deregister(region);
                }
            } finally {
                engine.unlock();
            }
        }
    }
}
