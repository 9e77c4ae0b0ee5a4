package io.jshmem;

import io.jshmem.runtime.memory.Allocations;
import io.jshmem.runtime.memory.Element;
import io.jshmem.runtime.memory.Storage;
import io.jshmem.runtime.rma.Stream;
import io.jshmem.runtime.startup.RunningPe;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One processing element (PE) of a job.
 *
 * {@snippet :
 * Shmem.run(shmem -> {
 *     SymmetricLongs counter = shmem.allocateLongs(1);
 *     counter.on(0).add(0, shmem.myPe() + 1);
 *     shmem.barrierAll();
 * });
 * }
 *
 * <p>Allocating is collective over all PEs. A new array is zero, and peers may use it as soon as the call returns. When
 * there is no room, all PEs get a {@link HeapExhaustedException}.
 */
public final class Shmem {
    private final RunningPe self;
    private final int myPe;
    private final int nPes;
    private final Stream stream;
    private final Runnable quietStream;
    private final Team world;
    private final Team shared;
    private final Context defaultContext;

    /** The calls of init that no shutdown has matched yet. */
    private final AtomicInteger depth = new AtomicInteger(1);

    Shmem(RunningPe self) {
        this.self = self;
        myPe = self.job().myPe();
        nPes = self.job().nPes();
        stream = self.streams().defaultStream();
        quietStream = stream::quietBeforeRelease;
        world = new Team(self, self.teams().world());
        shared = new Team(self, self.teams().shared());
        defaultContext = new Context(world, stream);
    }

    /**
     * Joins the launcher's job, or without one a job of one PE; runs the program; and shuts down. If the program throws,
     * the job fails and this rethrows, a checked exception wrapped in a {@link ShmemException}.
     */
    public static void run(Program p) {
        builder().run(p);
    }

    /** Runs a job whose PEs are threads of this JVM, and rethrows its first failure. Several can run side by side. */
    public static void runThreads(int pes, Program p) {
        builder().runThreads(pes, p);
    }

    /** Joins the job, for code that cannot hand over a lambda. Calls nest; match each with {@link #shutdown()}. */
    public static Shmem init() {
        return builder().init();
    }

    /** Starts a job with settings given in code. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Collective. Completes all operations and leaves the job; every handle ends. A nested one is only a barrier.
     *
     * @throws IllegalStateException once the job is left, if a mailbox of this PE had messages that nobody took
     */
    public void shutdown() {
        Optional<IllegalStateException> lostMail = Optional.empty();
        if (depth.get() > 1) {
            barrierAll();
        } else {
            lostMail = leave();
        }
        depth.decrementAndGet();
        if (lostMail.isPresent()) {
            throw lostMail.get();
        }
    }

    /** A JVM that outlives its PEs must get the PE's threads and memory back from a job that has failed, too. */
    private Optional<IllegalStateException> leave() {
        try {
            return self.shutdown();
        } catch (PeerFailedException | JobExitException e) {
            if (self.bootstrap().sharesProcess()) {
                fail(e);
            }
            throw e;
        }
    }

    /**
     * Fails the job, from any thread. On every PE, this one too, waits then throw a {@link PeerFailedException} that
     * quotes {@code why}. Once this PE has left the job, it does nothing.
     */
    public void cancel(String why) {
        ShmemException cause = new ShmemException("the job was cancelled: " + Objects.requireNonNull(why, "why"));
        if (isRunning()) {
            self.bootstrap().fail(cause);
            self.health().peerFailed(myPe, cause.toString());
        }
    }

    /** This PE's number, from 0. */
    public int myPe() {
        return myPe;
    }

    /** The number of PEs. */
    public int nPes() {
        return nPes;
    }

    /** The team of all PEs. */
    public Team world() {
        self.health().requireRunning();
        return world;
    }

    /** The team of the PEs whose heaps this one maps: those of its node, or itself alone without shared memory. */
    public Team shared() {
        self.health().requireRunning();
        return shared;
    }

    /** Collective. Allocates {@code length} bytes on every PE. */
    public SymmetricBytes allocateBytes(long length) {
        return allocateBytes(length, Allocations.DEFAULT_ALIGNMENT);
    }

    /** Collective. Allocates at an address that is a multiple of {@code byteAlignment}, a power of two up to 2 MiB. */
    public SymmetricBytes allocateBytes(long length, long byteAlignment) {
        return LocalArrays.bytes(allocate(Element.BYTE, length, byteAlignment));
    }

    /** Collective. Allocates {@code length} shorts on every PE. */
    public SymmetricShorts allocateShorts(long length) {
        return allocateShorts(length, Allocations.DEFAULT_ALIGNMENT);
    }

    /** Collective. Allocates at an address that is a multiple of {@code byteAlignment}, a power of two up to 2 MiB. */
    public SymmetricShorts allocateShorts(long length, long byteAlignment) {
        return LocalArrays.shorts(allocate(Element.SHORT, length, byteAlignment));
    }

    /** Collective. Allocates {@code length} ints on every PE. */
    public SymmetricInts allocateInts(long length) {
        return allocateInts(length, Allocations.DEFAULT_ALIGNMENT);
    }

    /** Collective. Allocates at an address that is a multiple of {@code byteAlignment}, a power of two up to 2 MiB. */
    public SymmetricInts allocateInts(long length, long byteAlignment) {
        return LocalArrays.ints(allocate(Element.INT, length, byteAlignment));
    }

    /** Collective. Allocates {@code length} longs on every PE. */
    public SymmetricLongs allocateLongs(long length) {
        return allocateLongs(length, Allocations.DEFAULT_ALIGNMENT);
    }

    /** Collective. Allocates at an address that is a multiple of {@code byteAlignment}, a power of two up to 2 MiB. */
    public SymmetricLongs allocateLongs(long length, long byteAlignment) {
        return LocalArrays.longs(allocate(Element.LONG, length, byteAlignment));
    }

    /** Collective. Allocates {@code length} floats on every PE. */
    public SymmetricFloats allocateFloats(long length) {
        return allocateFloats(length, Allocations.DEFAULT_ALIGNMENT);
    }

    /** Collective. Allocates at an address that is a multiple of {@code byteAlignment}, a power of two up to 2 MiB. */
    public SymmetricFloats allocateFloats(long length, long byteAlignment) {
        return LocalArrays.floats(allocate(Element.FLOAT, length, byteAlignment));
    }

    /** Collective. Allocates {@code length} doubles on every PE. */
    public SymmetricDoubles allocateDoubles(long length) {
        return allocateDoubles(length, Allocations.DEFAULT_ALIGNMENT);
    }

    /** Collective. Allocates at an address that is a multiple of {@code byteAlignment}, a power of two up to 2 MiB. */
    public SymmetricDoubles allocateDoubles(long length, long byteAlignment) {
        return LocalArrays.doubles(allocate(Element.DOUBLE, length, byteAlignment));
    }

    /**
     * Collective. Opens memory that the program owns to its peers, without a copy. Each PE hands in native segments of any
     * size, or none; heap and confined segments are refused. Their arenas cannot be closed until the window is freed.
     */
    public Window expose(Access access, MemorySegment... parts) {
        return new Window(self.memory(), access, parts);
    }

    /** Collective. Makes a lock. */
    public GlobalLock newLock() {
        return new GlobalLock(self.memory());
    }

    /** The context of the views that name none. */
    public Context defaultContext() {
        self.health().requireRunning();
        return defaultContext;
    }

    /** {@link Context#fence()} on the default context. */
    public void fence() {
        stream.fence();
    }

    /** {@link Context#quiet()} on the default context. */
    public void quiet() {
        stream.quiet();
    }

    /** Collective. Completes the default context's operations, and waits until all PEs have done so. */
    public void barrierAll() {
        self.teams().world().barrier(() -> "barrierAll()", quietStream);
    }

    /**
     * Ends all PEs, whatever they are doing, with {@code status} as the job's; standard output and error are flushed. It
     * never returns: where PEs are threads or have {@linkplain Builder#join joined}, it throws {@link JobExitException}. A process keeps the low 8 bits of
     * its status; where those alone would read as success, as for 256, the status is 255.
     */
    public void globalExit(int status) {
        self.health().requireRunning();
        throw self.exit(status);
    }

    /** The name of the transport that serves {@code pe}, such as {@code sm}, {@code ucx} or {@code psm}. */
    public String transportTo(int pe) {
        return self.streams().routes().nameFor(world().worldPe(pe));
    }

    /** This PE's running totals, by component and name, such as {@code smsc.cma.bytes}. */
    public Map<String, Long> counters() {
        self.health().requireRunning();
        return Collections.unmodifiableMap(self.counters());
    }

    int depth() {
        return depth.get();
    }

    boolean isRunning() {
        return depth.get() > 0;
    }

    void nest() {
        self.health().requireRunning();
        depth.incrementAndGet();
    }

    void fail(Throwable cause) {
        if (depth.getAndSet(0) > 0) {
            self.fail(cause);
        }
    }

    private Shape allocate(Element type, long length, long alignment) {
        Storage storage = self.memory()
                .allocations()
                .allocate(
                        "allocate",
                        () -> "allocate" + type.plural() + "(" + length
                                + (alignment == Allocations.DEFAULT_ALIGNMENT ? ")" : ", " + alignment + ")"),
                        type,
                        length,
                        alignment);
        return Shape.whole(storage, type, alignment);
    }

    /** Settings that outrank those from every other source. */
    public static final class Builder {
        private final Map<String, String> settings = new LinkedHashMap<>();

        private @Nullable Rendezvous where;

        private Builder() {}

        /** Sets a key, in either spelling. A bad key or value is a {@link ConfigurationException} when the job starts. */
        public Builder set(String key, String value) {
            settings.put(Objects.requireNonNull(key, "key"), Objects.requireNonNull(value, "value"));
            return this;
        }

        /**
         * Has {@link #run} and {@link #init} make a new PE that joins a job at {@code where}, whatever else this JVM runs.
         * Such a PE never ends its JVM. Inside its {@code run}, {@link Shmem#init} and {@link Shmem#run} nest into it.
         */
        public Builder join(Rendezvous where) {
            this.where = Objects.requireNonNull(where, "where");
            return this;
        }

        /** As {@link Shmem#run}. */
        public void run(Program p) {
            if (where == null) {
                Jobs.run(settings, p);
            } else {
                Jobs.runJoined(settings, where, p);
            }
        }

        /** As {@link Shmem#runThreads}. */
        public void runThreads(int pes, Program p) {
            if (where != null) {
                throw new IllegalStateException("runThreads makes a job of its own, so it cannot join one. Call run.");
            }
            Jobs.runThreads(settings, pes, p);
        }

        /** As {@link Shmem#init}. */
        public Shmem init() {
            return where == null ? Jobs.init(settings) : Jobs.join(settings, where);
        }
    }
}
