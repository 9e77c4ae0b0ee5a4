package io.jshmem.runtime.startup;

import io.jshmem.mca.Framework;
import io.jshmem.mca.Mca;
import io.jshmem.mca.Wiring;
import io.jshmem.memheap.KeyStore;
import io.jshmem.memheap.Routes;
import io.jshmem.memheap.Segment;
import io.jshmem.memheap.SegmentTable;
import io.jshmem.memheap.SymmetricHeap;
import io.jshmem.runtime.bootstrap.ProcessTimeout;
import io.jshmem.runtime.link.Links;
import io.jshmem.runtime.link.RingLayout;
import io.jshmem.runtime.link.Rings;
import io.jshmem.runtime.memory.Memory;
import io.jshmem.runtime.memory.MemoryWatch;
import io.jshmem.runtime.message.PostOffice;
import io.jshmem.runtime.profile.Profile;
import io.jshmem.runtime.progress.ComponentErrors;
import io.jshmem.runtime.progress.Health;
import io.jshmem.runtime.progress.ProgressLoop;
import io.jshmem.runtime.progress.Sleepers;
import io.jshmem.runtime.rma.Batches;
import io.jshmem.runtime.rma.Streams;
import io.jshmem.runtime.team.ScratchPool;
import io.jshmem.runtime.team.TeamServices;
import io.jshmem.runtime.team.Teams;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.PeerLostException;
import io.jshmem.spi.Settings;
import io.jshmem.spi.SetupException;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.bootstrap.Bootstrap;
import io.jshmem.spi.memheap.Allocator;
import io.jshmem.spi.spml.NodeServices;
import io.jshmem.spi.spml.Transport;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes a thread from settings to a running PE, in step with the other PEs. */
public final class StartUp {
    /** The most PEs in a job. */
    private static final int MOST_PES = 1 << 20;

    private static final List<Class<?>> SERVICES = List.of(Settings.class, Job.class, Waiter.class, NodeServices.class);

    private final Mca mca;
    private final Map<Class<?>, Object> services = new ConcurrentHashMap<>();
    private final Wiring wiring;
    private @Nullable Bootstrap joined;
    private @Nullable SegmentTable opened;
    private @Nullable Links linked;

    private StartUp(Mca mca) {
        this.mca = mca;
        Map<Class<?>, Supplier<?>> suppliers = new HashMap<>();
        for (Class<?> type : SERVICES) {
            suppliers.put(type, () -> service(type));
        }
        services.put(Settings.class, mca.settings());
        wiring = new Wiring(suppliers);
    }

    /** Discovers the components and merges the settings. */
    public static Mca configure(Map<String, String> overrides) {
        try {
            Mca mca = Mca.load(overrides);
            JobSettings.check(mca.settings());
            return mca;
        } catch (ComponentException e) {
            throw ComponentErrors.atStartUp(e);
        }
    }

    /** Joins the job. A failure tells the peers and releases all that was taken. */
    public static RunningPe join(Mca mca) {
        StartUp startUp = new StartUp(mca);
        try {
            try {
                return startUp.run();
            } catch (ComponentException e) {
                throw ComponentErrors.atStartUp(e);
            }
        } catch (RuntimeException | Error e) {
            startUp.undo(e);
            throw e;
        }
    }

    private RunningPe run() {
        JobSettings settings = JobSettings.from(mca.settings());
        Bootstrap bootstrap = ComponentSelection.join(mca, wiring);
        joined = bootstrap;
        if (bootstrap.size() > MOST_PES) {
            throw new SetupException("The job has " + bootstrap.size() + " PEs, and the limit is " + MOST_PES + ".");
        }
        if (bootstrap.rank() == 0) {
            mca.warnings().forEach(warning -> System.err.println("jshmem: warning: " + warning));
        }
        Sleepers sleepers = new Sleepers(bootstrap.rank(), settings.hangReportNanos(), bootstrap::stalled);
        Health health = new Health(bootstrap.rank(), bootstrap.sharesProcess(), sleepers, bootstrap::fail);
        bootstrap.listen(health);
        ProcessTimeout.watch(bootstrap.rank(), health, mca.settings().getDuration("runtime.grace-period"));
        Profile profile = settings.profileFile().isEmpty() ? null : new Profile(settings.profileFile(), bootstrap);
        ProgressLoop waits = new ProgressLoop(health, sleepers, profile);
        StartUpVoting voting = new StartUpVoting(bootstrap);
        Roster roster = Roster.decide(voting, bootstrap, mca, settings);
        services.put(Job.class, roster);
        services.put(Waiter.class, waits);

        ComponentSelection selection = new ComponentSelection(mca, wiring, bootstrap, voting);
        Allocator allocator = selection
                .first(Framework.MEMHEAP, roster)
                .orElseThrow(() -> selection.refusal(Framework.MEMHEAP, "No memheap component is usable."))
                .getValue();
        Providers providers = new Providers(
                roster.myPe(),
                selection
                        .first(Framework.SSHMEM, roster)
                        .orElseThrow(() -> selection.refusal(Framework.SSHMEM, "No sshmem component is usable.")),
                mca.candidates(Framework.SSHMEM),
                wiring,
                selection.first(Framework.SMSC, roster).map(Map.Entry::getValue));
        services.put(NodeServices.class, providers);
        RoutePlanner.Plan plan = RoutePlanner.plan(selection, voting, roster);
        Routes routes = plan.routes();
        for (Routes.Named named : routes.transports()) {
            Transport transport = named.transport();
            waits.add(_ -> transport.progress());
            if (!transport.seesArrivals()) {
                waits.sleepBriefly();
            }
        }
        sleepers.remark(() -> describeHoldUps(routes));
        RingLayout rings = new RingLayout(roster, plan.farRings());
        Links links = new Links(roster, routes, rings, health, waits);
        linked = links;
        SegmentTable table = new SegmentTable(roster, routes, providers::createForHeap, settings.keyExchange());
        opened = table;
        Batches batches = new Batches(roster, links, table, waits, health, settings.batching());
        Streams streams = new Streams(roster, routes, health, batches, orderingSeed(settings, roster), profile);
        PostOffice post = new PostOffice(links, waits, streams, settings.mail(), profile);

        long userBytes = settings.firstSegmentBytes();
        long scratchBytes = ScratchPool.byteSize(settings.maxTeams());
        Segment first = table.addFirst(
                userBytes,
                scratchBytes + rings.byteSize(),
                new LauncherKeys(bootstrap),
                streams.internal()::get,
                voting);
        ScratchPool pool = new ScratchPool(first, table.runtimeStart(), settings.maxTeams());
        long ringsStart = table.runtimeStart() + scratchBytes;
        Rings.prepare(rings, first, ringsStart);
        // This vote also keeps peers out of the private area until it is backed.
        boolean nodesMapped = mapsNeighbours(first, roster, routes, voting);
        streams.neighboursAreMapped(nodesMapped);
        links.start(
                new Rings(roster, rings, first, ringsStart, nodesMapped, streams.forRings()),
                !plan.farRings() && (nodesMapped || !plan.nearRings()));
        Teams teams = new Teams(roster, nodesMapped, new TeamServices(waits, health, links, pool, profile));
        long maxBytes = Math.max(roster.maxHeapBytes(), userBytes);
        SymmetricHeap heap = new SymmetricHeap(table, allocator, first, userBytes, maxBytes, roster.peakHeapBytes());
        MemoryWatch watch = new MemoryWatch(health, bootstrap.sharesProcess() ? 0 : roster.peakHeapBytes());
        Memory memory = new Memory(roster, table, heap, teams.world(), streams, waits, watch);
        if (profile != null) {
            profile.begin();
        }
        return new RunningPe(
                roster,
                bootstrap,
                wiring,
                health,
                waits,
                links,
                streams,
                teams,
                memory,
                post,
                selection::counters,
                profile);
    }

    /** Each PE tries the next on its node. Only if all succeed do collectives treat a node as one memory. */
    private static boolean mapsNeighbours(Segment first, Roster roster, Routes routes, StartUpVoting voting) {
        int[] neighbours = roster.neighbours();
        int next = neighbours[(Arrays.binarySearch(neighbours, roster.myPe()) + 1) % neighbours.length];
        boolean mapped = false;
        String failure = null;
        try {
            mapped = first.peer(next).memory() != null
                    && Arrays.stream(neighbours).allMatch(pe -> routes.forData(pe) == routes.forData(next));
        } catch (PeerLostException e) {
            throw e;
        } catch (ComponentException e) {
            failure = e.getMessage();
        }
        var verdict = voting.vote(failure, !mapped);
        if (verdict.failure() != null) {
            throw new SetupException("The job cannot start: " + verdict.failure());
        }
        return !verdict.flag();
    }

    private static OptionalLong orderingSeed(JobSettings settings, Roster roster) {
        if (settings.orderingSeed().isEmpty()) {
            return OptionalLong.empty();
        }
        long given = settings.orderingSeed().getAsLong();
        long seed = given == JobSettings.AUTO ? Math.floorMod(roster.id(), 1_000_000_000L) : given;
        if (roster.myPe() == 0) {
            System.err.println("jshmem: checking ordering with seed " + seed);
        }
        return OptionalLong.of(seed);
    }

    private Object service(Class<?> type) {
        Object service = services.get(type);
        if (service == null) {
            throw new ComponentException(type.getSimpleName() + " does not exist yet when this framework starts");
        }
        return service;
    }

    private void undo(Throwable cause) {
        try (Wiring _ = wiring;
                SegmentTable _ = opened;
                Links _ = linked) {
            if (joined != null) {
                joined.fail(cause);
            }
        } catch (RuntimeException e) {
            cause.addSuppressed(e);
        }
    }

    private record LauncherKeys(Bootstrap bootstrap) implements KeyStore {
        @Override
        public void publish(int slot, byte[] packed) {
            bootstrap.publish("segment", packed);
        }

        @Override
        public byte[] read(int pe, int slot) {
            return bootstrap.lookup(pe, "segment");
        }
    }

    private static String describeHoldUps(Routes routes) {
        StringBuilder text = new StringBuilder();
        for (Routes.Named named : routes.transports()) {
            named.transport().holdUp().ifPresent(what -> text.append("; ").append(what));
        }
        return text.toString();
    }
}
