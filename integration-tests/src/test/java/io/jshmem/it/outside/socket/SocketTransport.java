package io.jshmem.it.outside.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.PeerAddresses;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.Settings;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.RemoteKey;
import io.jshmem.spi.spml.Transport;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

final class SocketTransport implements Transport {
    private final Job job;
    private final Server server;
    private final Map<Integer, Line> lines = new ConcurrentHashMap<>();
    private PeerAddresses peers;

    @Inject
    SocketTransport(Settings settings, Job job, Waiter waiter) throws IOException {
        this.job = job;
        server = new Server(Path.of(settings.getString("spml.socket.directory")), job.myPe(), waiter);
    }

    @Override
    public byte[] address() {
        return server.path().toString().getBytes(UTF_8);
    }

    @Override
    public void connect(PeerAddresses peers) {
        this.peers = peers;
    }

    @Override
    public boolean reaches(int pe) {
        return job.isNeighbour(pe);
    }

    @Override
    public Registration register(Region region) {
        server.add(region);
        return new Registration() {
            @Override
            public byte[] packKey() {
                return ByteBuffer.allocate(Long.BYTES).putLong(region.id()).array();
            }

            @Override
            public void close() {
                server.remove(region);
            }
        };
    }

    @Override
    public RemoteKey unpackKey(int pe, byte[] packed) {
        if (packed.length != Long.BYTES) {
            throw new ComponentException("the key of PE " + pe + " has " + packed.length + " bytes, not 8");
        }
        Line line = lines.computeIfAbsent(pe, _ -> Line.to(pe, new String(peers.of(pe), UTF_8)));
        return new RequestChannel.Key(line, ByteBuffer.wrap(packed).getLong());
    }

    @Override
    public Channel openChannel() {
        return new RequestChannel();
    }

    @Override
    public boolean coherentWithCpu() {
        return true;
    }

    @Override
    public void close() {
        lines.values().forEach(Line::close);
        server.close();
    }
}
