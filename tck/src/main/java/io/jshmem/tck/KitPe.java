package io.jshmem.tck;

import io.jshmem.mca.Candidate;
import io.jshmem.mca.Framework;
import io.jshmem.mca.Mca;
import io.jshmem.mca.Wiring;
import io.jshmem.spi.ComponentModule;
import io.jshmem.spi.Job;
import io.jshmem.spi.Settings;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.spml.NodeServices;
import io.jshmem.spi.spml.Transport;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One PE of the kit's job, as a rule sees it. Only the rule's own thread may gather, or defer a clean-up. */
final class KitPe<M extends ComponentModule> {
    private final Job job;
    private final Gathering gathering;
    private final Mca mca;
    private final PollingWaiter waiter;
    private final Deque<Runnable> cleanUps = new ArrayDeque<>();
    private final Queue<ByteBuffer> parcels = new LinkedBlockingQueue<>();
    private Node node = Node.BARE;
    private @Nullable Wiring wiring;
    private @Nullable M module;
    private int rounds;
    private long regions;

    KitPe(Job job, Gathering gathering, Mca mca) {
        this.job = job;
        this.gathering = gathering;
        this.mca = mca;
        waiter = new PollingWaiter(gathering);
    }

    void start(Subject<M> subject) {
        boolean isTransport = subject.framework().equals(Framework.SPML);
        Map<Class<?>, Supplier<?>> services = new HashMap<>();
        services.put(Settings.class, mca::settings);
        services.put(Job.class, () -> job);
        services.put(Waiter.class, () -> waiter);
        if (isTransport) {
            services.put(NodeServices.class, () -> node);
        }
        wiring = new Wiring(services);
        if (isTransport) {
            node = new Node(openFirst(Framework.SSHMEM), openFirst(Framework.SMSC));
        }
        M opened = open(subject.usableIn(mca));
        module = opened;
        Objects.requireNonNull(opened.counters(), "counters() returned null");
        if (opened instanceof Transport transport) {
            transport.messenger().ifPresent(way -> way.listen(parcel -> parcels.add(Parcels.contentsOf(parcel))));
            waiter.drive(transport::progress);
        }
    }

    private <T extends ComponentModule> Optional<T> openFirst(Framework<T> framework) {
        return mca.candidates(framework).stream()
                .filter(candidate -> candidate.probe().usable())
                .findFirst()
                .map(this::open);
    }

    private <T extends ComponentModule> T open(Candidate<T> candidate) {
        T built = Objects.requireNonNull(wiring).build(candidate);
        List<byte[]> addresses = gather(built.address());
        built.connect(pe -> addresses.get(pe).clone());
        barrier();
        return built;
    }

    M module() {
        return Objects.requireNonNull(module);
    }

    int number() {
        return job.myPe();
    }

    int count() {
        return job.nPes();
    }

    /** The PE after this one, in a ring. */
    int next() {
        return (number() + 1) % count();
    }

    Gathering gathering() {
        return gathering;
    }

    PollingWaiter waiter() {
        return waiter;
    }

    Node node() {
        return node;
    }

    /** What the transport's messenger has delivered. */
    Queue<ByteBuffer> parcels() {
        return parcels;
    }

    long newRegionId() {
        return regions++;
    }

    void skipRegionIdsUpTo(long id) {
        regions = id + 1;
    }

    <T> List<T> gather(T value) {
        return gathering.gather(rounds++, number(), value, done -> waiter.until(done, "the other PEs"));
    }

    void barrier() {
        var _ = gather(true);
    }

    /** A barrier that makes no call into the component. */
    void idleBarrier() {
        var _ = idleGather(true);
    }

    <T> List<T> idleGather(T value) {
        return gathering.gather(rounds++, number(), value, done -> waiter.idleUntil(done, "the other PEs"));
    }

    /** Starts a thread whose failure is this PE's. */
    Thread spawn(Runnable work) {
        Thread thread = gathering.newThread("PE " + number(), () -> {
            try {
                work.run();
            } catch (RuntimeException | Error e) {
                gathering.fail(new AssertionError("PE " + number() + ": " + Rule.describe(e), e));
            }
        });
        thread.start();
        return thread;
    }

    /** Runs {@code work} on several threads at once, each with its index. */
    void inParallel(int threads, IntConsumer work) {
        List<Thread> started = IntStream.range(0, threads)
                .mapToObj(index -> spawn(() -> work.accept(index)))
                .toList();
        for (Thread thread : started) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
        if (gathering.failure() != null) {
            throw new IllegalStateException("the job has failed");
        }
    }

    /** Runs after the rule, last first. Every PE defers equally many, as they meet before each. */
    void defer(Runnable cleanUp) {
        cleanUps.push(cleanUp);
    }

    void cleanUpTogether() {
        while (!cleanUps.isEmpty()) {
            barrier();
            cleanUps.pop().run();
        }
    }

    void close() {
        waiter.drive(() -> false);
        try (Wiring _ = wiring) {
            if (module instanceof Transport transport) {
                transport.stopServing();
            }
            module = null;
            while (!cleanUps.isEmpty()) {
                cleanUps.pop().run();
            }
        }
    }
}
