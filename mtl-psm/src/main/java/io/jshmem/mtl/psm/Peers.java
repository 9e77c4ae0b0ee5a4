package io.jshmem.mtl.psm;

import io.jshmem.os.Envelope;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.PeerAddresses;
import io.jshmem.spi.PeerLostException;
import io.jshmem.spi.Waiter;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The PEs of the job, each connected on first use. Any thread may ask. */
final class Peers {
    /** Stands for the layout of the address and of all messages. */
    private static final char FORMAT = 'Q';

    private static final int ADDRESS_BYTES = Long.BYTES + 2 * Integer.BYTES;

    private final EndpointLease lease;
    private final SharedEndpoint shared;
    private final Job job;
    private final Waiter waiter;
    private final Duration connectTimeout;
    private final AtomicReferenceArray<@Nullable Peer> known;
    private volatile @Nullable PeerAddresses addresses;

    Peers(EndpointLease lease, Job job, Waiter waiter, Duration connectTimeout) {
        this.lease = lease;
        this.job = job;
        this.waiter = waiter;
        this.connectTimeout = connectTimeout;
        shared = lease.shared();
        known = new AtomicReferenceArray<>(job.nPes());
    }

    byte[] ownAddress() {
        return Envelope.seal(Envelope.start(FORMAT, ADDRESS_BYTES)
                .putLong(shared.endpoint().id())
                .putInt(lease.number())
                .putInt(shared.endpoint().payloadBytes()));
    }

    void lookUpIn(PeerAddresses published) {
        addresses = published;
    }

    /** Waits until the connection is open. */
    Peer get(int pe) {
        Peer peer = lookUp(pe);
        PsmConnection connection = peer.connection();
        if (!connection.isOpen()) {
            waiter.until(() -> connection.isOpen() || connection.failure() != null, "a PSM2 connection to PE " + pe);
            String failure = connection.failure();
            if (failure != null) {
                throw new PeerLostException(pe, failure);
            }
        }
        return peer;
    }

    /** The connection may have yet to open. */
    Peer lookUp(int pe) {
        Peer peer = known.get(pe);
        if (peer == null) {
            Peer found =
                    pe == job.myPe() ? new Peer(pe, PsmConnection.toSelf(), lease.number(), true, "PSM2") : find(pe);
            peer = Objects.requireNonNullElse(known.compareAndExchange(pe, null, found), found);
        }
        return peer;
    }

    /** Names the PE to which the library is connecting, if this one asked for that. */
    Optional<String> holdUp() {
        PsmConnection connection = shared.connecting();
        if (connection == null) {
            return Optional.empty();
        }
        String whom = "a peer of another PE of this process";
        for (int pe = 0; pe < known.length(); pe++) {
            Peer peer = known.get(pe);
            if (peer != null && peer.connection() == connection) {
                whom = "PE " + pe;
            }
        }
        return Optional.of("PSM2 sends nothing while it connects to " + whom + ", which does not answer");
    }

    private Peer find(int pe) {
        ByteBuffer address = Envelope.open(
                        FORMAT, Objects.requireNonNull(addresses).of(pe))
                .filter(buffer -> buffer.remaining() == ADDRESS_BYTES)
                .orElseThrow(() -> new ComponentException(
                        "the psm address of PE " + pe + " is damaged, or from another version of jshmem"));
        long id = address.getLong();
        int localPe = address.getInt();
        int payloadBytes = address.getInt();
        if (payloadBytes != shared.endpoint().payloadBytes()) {
            throw new ComponentException("a PSM2 message holds " + payloadBytes + " bytes at PE " + pe + " and "
                    + shared.endpoint().payloadBytes() + " here; give all PEs the same PSM2_DEVICES and PSM2_MTU");
        }
        PsmConnection connection = shared.connectionTo(id, connectTimeout);
        return new Peer(pe, connection, localPe, false, "an answer from PE " + pe + " over PSM2");
    }
}
