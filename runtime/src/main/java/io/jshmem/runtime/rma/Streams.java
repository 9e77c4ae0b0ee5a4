package io.jshmem.runtime.rma;

import io.jshmem.memheap.Routes;
import io.jshmem.runtime.profile.Profile;
import io.jshmem.runtime.progress.Health;
import io.jshmem.spi.Job;
import io.jshmem.spi.spml.Channel;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A PE's streams: the default one, those of the program's contexts, and the runtime's own channel. */
public final class Streams {
    private final Job job;
    private final Routes routes;
    private final Health health;
    private final Batches batches;
    private final @Nullable DelayBudget delays;
    private final @Nullable Profile profile;
    private final Set<Stream> others = ConcurrentHashMap.newKeySet();
    private final Channel internal;
    private final Channel forRings;
    private final Stream defaultStream;
    private boolean neighboursMapped;

    public Streams(
            Job job,
            Routes routes,
            Health health,
            Batches batches,
            OptionalLong orderingSeed,
            @Nullable Profile profile) {
        this.job = job;
        this.routes = routes;
        this.health = health;
        this.batches = batches;
        this.profile = profile;
        delays = orderingSeed.isPresent() ? new DelayBudget(orderingSeed.getAsLong(), job.myPe()) : null;
        internal = counted(new RoutingChannel(this, false), _ -> false);
        forRings = new RoutingChannel(this, false);
        defaultStream = newStream();
    }

    public void neighboursAreMapped(boolean mapped) {
        neighboursMapped = mapped;
    }

    public Routes routes() {
        return routes;
    }

    public Health health() {
        return health;
    }

    public Batches batches() {
        return batches;
    }

    /** The order check's delays, if it is on. */
    public @Nullable DelayBudget delays() {
        return delays;
    }

    /** For rings that are not mapped. It is not counted, since the profile counts the parcels' contents. */
    public Channel forRings() {
        return forRings;
    }

    /** Whether the program's operations may skip their channel when the peer is mapped. */
    public boolean allowsShortcut() {
        return delays == null && profile == null;
    }

    /** For collectives, locks and keys, so that completing those never completes the program's own operations. */
    public Channel internal() {
        return internal;
    }

    public Stream defaultStream() {
        return defaultStream;
    }

    public Stream open() {
        health.requireRunning();
        Stream stream = newStream();
        others.add(stream);
        return stream;
    }

    /** Completes every context's operations before a round, so that none lands in memory about to be reused. */
    public void quietAll() {
        defaultStream.quietBeforeRelease();
        if (!others.isEmpty()) {
            others.forEach(Stream::quietIfOpen);
        }
    }

    /** Completes the runtime's own operations, before the PEs part. */
    public void quietInternal() {
        internal.quiet();
        forRings.quiet();
    }

    public void closeAll() {
        List.copyOf(others).forEach(Stream::close);
        defaultStream.close();
        internal.close();
        forRings.close();
    }

    int pes() {
        return job.nPes();
    }

    void forget(Stream stream) {
        others.remove(stream);
    }

    boolean hasTwoPathsTo(int pe) {
        return pe == job.myPe()
                || (neighboursMapped && job.isNeighbour(pe))
                || routes.forData(pe) != routes.forAtomics(pe);
    }

    private Stream newStream() {
        RoutingChannel routing = new RoutingChannel(this, true);
        PeerChannel channel = counted(routing, batches.links()::isFar);
        return new Stream(this, routing, delays == null ? channel : new ReorderingChannel(channel, delays));
    }

    private PeerChannel counted(PeerChannel channel, IntPredicate crossesNetwork) {
        return profile == null ? channel : new CountingChannel(channel, profile, crossesNetwork);
    }
}
