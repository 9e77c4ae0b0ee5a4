package io.jshmem.spml.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.mca.Mca;
import io.jshmem.spi.Job;
import io.jshmem.spi.PeerLostException;
import io.jshmem.spi.Region;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.RemoteKey;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A PE on loopback, with one region, that knows only the peers that a test tells it of. */
final class TestPe implements Job, Waiter, AutoCloseable {
    static final int BYTES = 1 << 20;
    static final String SECRET = "the secret of the tests' own job";
    static final long JOB = 42;
    private static final TcpSettings DEFAULTS = settings(Map.of());

    final MemorySegment memory = Arena.ofAuto().allocate(BYTES, 8);
    final TcpTransport transport;
    final Channel channel;
    volatile PeerLostException lost;
    private final int myPe;
    private final int nPes;
    private final String secret;
    private final long id;
    private final Map<Integer, byte[]> peers = new ConcurrentHashMap<>();

    TestPe(int myPe, int nPes) {
        this(myPe, nPes, SECRET, JOB, DEFAULTS);
    }

    TestPe(int myPe, int nPes, Map<String, String> settings) {
        this(myPe, nPes, SECRET, JOB, settings(settings));
    }

    TestPe(int myPe, int nPes, String secret, long id) {
        this(myPe, nPes, secret, id, DEFAULTS);
    }

    private TestPe(int myPe, int nPes, String secret, long id, TcpSettings settings) {
        this.myPe = myPe;
        this.nPes = nPes;
        this.secret = secret;
        this.id = id;
        transport = new TcpTransport(settings, this, this);
        transport.connect(peers::get);
        var _ = transport.register(Region.ofWindow(0, List.of(memory), true));
        channel = transport.openChannel();
    }

    static TcpSettings settings(Map<String, String> settings) {
        return TcpSettings.from(Mca.load(settings).settings());
    }

    InetSocketAddress address() {
        return Contact.unpack(myPe, transport.address()).addresses().getFirst();
    }

    /** Says where this PE is to look for another, and returns the key to that one's region. */
    RemoteKey find(int pe, InetSocketAddress... addresses) {
        peers.put(pe, new Contact("far-host", List.of(addresses), false, new byte[0]).pack());
        return new TcpKey(pe, 0, BYTES, true);
    }

    RemoteKey find(TestPe other) {
        return find(other.myPe, other.address());
    }

    long increment(RemoteKey key) {
        return channel.atomic(key, 0, AtomicOp.ADD, Long.BYTES, 1, 0);
    }

    long counter(String name) {
        return transport.counters().get(name);
    }

    PeerLostException awaitLoss() {
        await(() -> lost != null, "a loss");
        return lost;
    }

    /** Leaves all progress to the transport's threads. */
    static void await(BooleanSupplier done, String what) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(40);
        while (!done.getAsBoolean()) {
            assertThat(System.nanoTime() - deadline).as(what).isNegative();
            LockSupport.parkNanos(100_000);
        }
    }

    @Override
    public void until(BooleanSupplier done, String what) {
        await(
                () -> {
                    var _ = transport.progress();
                    if (done.getAsBoolean()) {
                        return true;
                    }
                    if (lost != null) {
                        throw lost;
                    }
                    return false;
                },
                what);
    }

    @Override
    public void wake() {}

    @Override
    public void peerLost(int pe, String reason) {
        lost = new PeerLostException(pe, reason);
    }

    @Override
    public int myPe() {
        return myPe;
    }

    @Override
    public int nPes() {
        return nPes;
    }

    @Override
    public int nodeOf(int pe) {
        return 0;
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public Optional<byte[]> secret() {
        return Optional.of(secret.getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public void close() {
        transport.close();
    }
}
