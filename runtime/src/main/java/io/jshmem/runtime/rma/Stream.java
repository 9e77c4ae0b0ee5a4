package io.jshmem.runtime.rma;

import java.lang.invoke.VarHandle;

/** What stands behind a context: operations that are ordered and completed together. */
public final class Stream {
    private final Streams owner;
    private final RoutingChannel routing;
    private final PeerChannel channel;

    // Plain fields, as the hot path reads them; a thread that races with close may miss it.
    private boolean open = true;
    private boolean bare;

    Stream(Streams owner, RoutingChannel routing, PeerChannel channel) {
        this.owner = owner;
        this.routing = routing;
        this.channel = channel;
        bare = channel.equals(routing);
    }

    public Streams owner() {
        return owner;
    }

    public boolean isOpen() {
        return open;
    }

    /** The channel to issue operations on, with {@code PeerKey}s as keys. */
    public PeerChannel channel() {
        requireOpen();
        return channel;
    }

    public void requireOpen() {
        if (!open) {
            owner.health().requireRunning();
            throw new IllegalStateException(
                    "PE " + owner.health().myPe() + ": the context was closed, or its team destroyed");
        }
    }

    public void fence() {
        if (bare && routing.isIdle()) {
            VarHandle.releaseFence();
        } else {
            channel().fence();
        }
    }

    public void quiet() {
        quietBeforeRelease();
        VarHandle.fullFence();
    }

    public void quiet(int[] pes) {
        channel().quiet(pes);
        VarHandle.fullFence();
    }

    /** As {@link #quiet()}, for a caller whose next step is a release that peers wait for, which orders our stores. */
    public void quietBeforeRelease() {
        if (!bare || !routing.isIdle()) {
            channel().quiet();
        }
    }

    /** Completes what is under way, unless the stream is closed. */
    public void quietIfOpen() {
        if (open) {
            channel.quiet();
            VarHandle.fullFence();
        }
    }

    /** Closes without waiting. Closing twice is harmless. */
    public synchronized void close() {
        if (open) {
            open = false;
            bare = false;
            owner.forget(this);
            channel.close();
        }
    }
}
