package io.jshmem.runtime.link;

import io.jshmem.runtime.progress.ComponentErrors;
import io.jshmem.spi.ComponentException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Our end of the link to one PE. This class sends, in order, from any thread; its {@link Inbound} receives. */
public final class Link {
    final Links links;
    final Inbound inbound;
    private final int pe;
    private final boolean far;

    // Under this link's lock.
    private final ArrayDeque<Parcel> queued = new ArrayDeque<>(0);
    private @Nullable Carrier carrier;
    private volatile boolean backlogged;

    /** The peer's ring, once it has written to it, if we map it. */
    volatile @Nullable RingReader ring;

    Link(Links links, int pe) {
        this.links = links;
        this.pe = pe;
        far = links.isFar(pe);
        inbound = new Inbound(this);
    }

    public int pe() {
        return pe;
    }

    /** Whether a messenger carries it, and so a network. */
    public boolean isFar() {
        return far;
    }

    /** Whether {@link #poll} is all that it takes to see what arrives. */
    public boolean isMapped() {
        return ring != null;
    }

    /** Whether parcels wait here for room. */
    public boolean isBacklogged() {
        return backlogged;
    }

    /** Reads one parcel from a neighbour's ring, if one is there. */
    public void poll() {
        RingReader reader = ring;
        if (reader != null) {
            reader.poll();
        }
    }

    /** Sends up to {@code most} bytes as one parcel, and returns how many; or -1 if there is no room for now. */
    int trySend(long port, long stamp, long info, Buffer body, long at, long most, long messageBytes) {
        try {
            Carrier way;
            int length;
            synchronized (this) {
                way = carrier != null ? carrier : connect();
                length = (int) Math.min(most, way.pieceBytes(messageBytes));
                if (backlogged || !way.offer(port, stamp, info, body, at, length)) {
                    return -1;
                }
            }
            way.announce(false);
            return length;
        } catch (ComponentException e) {
            throw ComponentErrors.translate(links.health, e);
        }
    }

    /** Sends a whole parcel without waiting. If there is no room, a copy leaves later, with no further call. */
    void send(long port, long stamp, long info, Buffer body, int length) {
        links.health.requireRunning();
        try {
            Carrier way;
            boolean stalls = false;
            synchronized (this) {
                way = carrier != null ? carrier : connect();
                if (backlogged || !way.offer(port, stamp, info, body, 0, length)) {
                    Parcel copy = links.pool.take(length).reset(stamp, info, length);
                    copy.port = port;
                    body.read(0, copy.memory, 0, length);
                    queued.add(copy);
                    stalls = !backlogged;
                    backlogged = true;
                }
            }
            way.announce(Parcel.kindOf(port) <= Parcel.REPLY);
            if (stalls) {
                links.retryLater(this);
            }
        } catch (ComponentException e) {
            throw ComponentErrors.translate(links.health, e);
        }
    }

    /** Sends what is queued, as far as there is room. The link is listed again if some is left. */
    boolean retry() {
        Carrier way;
        boolean moved = false;
        synchronized (this) {
            way = carrier != null ? carrier : connect();
            for (Parcel first = queued.peek(); first != null; first = queued.peek()) {
                if (!way.offer(first.port, first.stamp, first.info, Buffer.of(first.memory), 0, first.length)) {
                    links.stillBacklogged(this);
                    break;
                }
                links.pool.giveBack(queued.remove());
                moved = true;
            }
            backlogged = !queued.isEmpty();
        }
        if (moved) {
            way.announce(true);
        }
        return moved;
    }

    private Carrier connect() {
        Carrier made = pe == links.health.myPe() ? new Loopback() : links.carrierTo(pe);
        carrier = made;
        return made;
    }

    private final class Loopback implements Carrier {
        @Override
        public int pieceBytes(long messageBytes) {
            return Links.LARGEST_LOAD;
        }

        @Override
        public boolean offer(long port, long stamp, long info, Buffer body, long at, int length) {
            Parcel copy = links.pool.take(length);
            body.read(at, copy.memory, 0, length);
            synchronized (inbound) {
                inbound.arrive(port, stamp, info, copy.memory, 0, length);
            }
            links.pool.giveBack(copy);
            return true;
        }
    }
}
