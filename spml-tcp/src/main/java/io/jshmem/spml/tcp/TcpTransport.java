package io.jshmem.spml.tcp;

import io.jshmem.spi.Job;
import io.jshmem.spi.PeerAddresses;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.Settings;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.Messenger;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spi.spml.Transport;
import io.jshmem.spml.common.ServedRegion;
import jakarta.inject.Inject;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** One-sided operations and parcels over an {@link Endpoint}'s connections. */
final class TcpTransport implements Transport, Messenger {
    private static final byte[] NO_HEAD = {};

    private final Endpoint endpoint;
    private final AtomicInteger channels = new AtomicInteger();

    @Inject
    TcpTransport(Settings settings, Job job, Waiter waiter) {
        this(TcpSettings.from(settings), job, waiter);
    }

    TcpTransport(TcpSettings settings, Job job, Waiter waiter) {
        endpoint = new Endpoint(settings, job, waiter);
    }

    @Override
    public byte[] address() {
        return endpoint.address();
    }

    @Override
    public void connect(PeerAddresses peers) {
        endpoint.open(peers);
    }

    @Override
    public boolean reaches(int pe) {
        return true;
    }

    @Override
    public Registration register(Region region) {
        ServedRegion served = new ServedRegion(region.id(), region);
        endpoint.server().add(served);
        byte[] key = TcpKey.pack(region);
        return new Registration() {
            @Override
            public byte[] packKey() {
                return key.clone();
            }

            @Override
            public void close() {
                endpoint.server().remove(served);
            }
        };
    }

    @Override
    public RemoteKey unpackKey(int pe, byte[] packed) {
        return TcpKey.unpack(pe, packed);
    }

    @Override
    public Channel openChannel() {
        return new TcpChannel(endpoint, Math.floorMod(channels.incrementAndGet(), Frame.CHANNELS));
    }

    @Override
    public boolean coherentWithCpu() {
        return true;
    }

    @Override
    public Optional<Messenger> messenger() {
        return Optional.of(this);
    }

    @Override
    public int maxBytes() {
        return Frame.LONGEST_BODY;
    }

    @Override
    public boolean trySend(int pe, MemorySegment parcel) {
        return trySend(pe, NO_HEAD, 0, parcel, 0, Math.toIntExact(parcel.byteSize()));
    }

    @Override
    public boolean trySend(int pe, byte[] head, int headLength, MemorySegment body, long offset, int bodyLength) {
        Objects.checkIndex(headLength + bodyLength - 1, Frame.LONGEST_BODY);
        Connection connection = endpoint.connectionTo(pe);
        endpoint.poller().expectAnswerOn(connection);
        return connection.trySend(head, headLength, body, offset, bodyLength);
    }

    @Override
    public void listen(Consumer<MemorySegment> arrived) {
        listenInPlace((buffer, offset, length) -> arrived.accept(buffer.asSlice(offset, length)));
    }

    @Override
    public void listenInPlace(Receiver receiver) {
        endpoint.deliverParcelsTo(receiver);
    }

    @Override
    public boolean progress() {
        return endpoint.progress();
    }

    @Override
    public Map<String, Long> counters() {
        return Map.of(
                "bytes",
                endpoint.connections().stream().mapToLong(Connection::sentBytes).sum(),
                "connections",
                (long) endpoint.poller().connections(),
                "buffer-bytes",
                endpoint.buffers().allocatedBytes());
    }

    @Override
    public Optional<String> holdUp() {
        return endpoint.connections().stream()
                .filter(connection -> !connection.hasSocket() && !connection.isClosed())
                .findFirst()
                .map(connection -> "tcp is still connecting to PE " + connection.pe());
    }

    @Override
    public void stopServing() {
        endpoint.close();
    }

    @Override
    public void close() {
        endpoint.close();
    }
}
