package io.jshmem.spml.ucx;

import io.jshmem.os.Envelope;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.PeerAddresses;
import io.jshmem.spi.SetupException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The endpoint to each PE, made at first use from the address that it published, in an {@link Envelope}.
 *
 * <pre>UCX's major, minor and patch version (4 each) | the worker's address</pre>
 */
final class Endpoints {
    private static final char FORMAT = 'U';

    private final Worker worker;
    private final int myPe;
    private final boolean streamOrder;
    private final AtomicReferenceArray<@Nullable Endpoint> byPe;
    private volatile @Nullable PeerAddresses addresses;

    Endpoints(Worker worker, Job job, boolean streamOrder) {
        this.streamOrder = streamOrder;
        this.worker = worker;
        myPe = job.myPe();
        byPe = new AtomicReferenceArray<>(job.nPes());
    }

    byte[] ownAddress() {
        byte[] address = worker.address();
        Ucp.Version version = worker.ucp().version();
        return Envelope.seal(Envelope.start(FORMAT, 3 * Integer.BYTES + address.length)
                .putInt(version.major())
                .putInt(version.minor())
                .putInt(version.patch())
                .put(address));
    }

    void learn(PeerAddresses peers) {
        addresses = peers;
    }

    boolean isOwn(int pe) {
        return pe == myPe;
    }

    /** It may wait, so hold no lock. */
    Endpoint to(int pe) {
        Endpoint known = byPe.get(pe);
        return known != null ? known : connect(pe);
    }

    private Endpoint connect(int pe) {
        byte[] address = addressOf(pe);
        int status;
        worker.enter();
        try {
            Endpoint winner = byPe.get(pe);
            if (winner != null) {
                return winner;
            }
            Endpoint endpoint = new Endpoint(worker, pe);
            status = worker.connect(
                    endpoint,
                    address,
                    !isOwn(pe)
                            && UcxEnvironment.allowsWatchingPeers(worker.ucp().version()));
            if (status == UcpAbi.UCS_OK) {
                if (streamOrder) {
                    endpoint.relyOnStreamOrder();
                }
                byPe.set(pe, endpoint);
                return endpoint;
            }
        } finally {
            worker.unlock();
        }
        // If the peer has died, the launcher says so meanwhile, and the wait throws.
        long start = System.nanoTime();
        worker.await(() -> System.nanoTime() - start >= Worker.REPORT_DELAY_NANOS, "a connection to PE " + pe);
        throw new SetupException(
                "UCX cannot reach PE " + pe + ": " + worker.ucp().describe(status)
                        + ". Both need a network transport in UCX_TLS (tcp, rc or dc) and devices in UCX_NET_DEVICES that reach"
                        + " each other; ucx_info -d lists them.");
    }

    private byte[] addressOf(int pe) {
        byte[] published = Objects.requireNonNull(addresses, "not connected").of(pe);
        ByteBuffer in = Envelope.open(FORMAT, published)
                .orElseThrow(() -> new ComponentException(
                        "the UCX address of PE " + pe + " is damaged, or comes from another version of jshmem"));
        Ucp.Version theirs = new Ucp.Version(in.getInt(), in.getInt(), in.getInt());
        Ucp.Version ours = worker.ucp().version();
        if (theirs.major() != ours.major() || theirs.minor() != ours.minor()) {
            throw new SetupException("PE " + pe + " has UCX " + theirs + " and PE " + myPe + " has " + ours
                    + ". Install one version on all nodes, or name it in spml.ucx.library.");
        }
        byte[] address = new byte[in.remaining()];
        in.get(address);
        return address;
    }
}
