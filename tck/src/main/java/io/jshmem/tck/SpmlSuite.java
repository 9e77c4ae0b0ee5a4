package io.jshmem.tck;

import static io.jshmem.tck.Route.onEach;
import static io.jshmem.tck.Route.toNext;

import io.jshmem.mca.Framework;
import io.jshmem.spi.spml.SpmlComponent;
import io.jshmem.spi.spml.Transport;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * The rules for a transport. Its heap segments and {@code NodeServices} come from the highest usable sshmem and smsc
 * components on the test class path. With no sshmem component, the heap is memory that cannot be attached.
 */
public abstract class SpmlSuite extends ComponentSuite {
    private static final List<RegionShape> HEAP_AND_WINDOW = List.of(RegionShape.PARTS, RegionShape.HEAP);
    private static final List<Check<Transport>> CHECKS = List.of(
            new Check<>(
                    "SPML-1",
                    "A put writes exactly its range by quiet, and its source is free on return.",
                    pe -> onEach(pe, RegionShape.WRITABLE, Copies::puts)),
            new Check<>(
                    "SPML-2", "A get fills exactly its buffer.", pe -> onEach(pe, RegionShape.READABLE, Copies::gets)),
            new Check<>(
                    "SPML-3",
                    "Non-blocking puts and gets are complete at quiet, also at a quiet for their PE alone.",
                    pe -> onEach(pe, RegionShape.WRITABLE, Transfers::nonBlocking)),
            new Check<>(
                    "SPML-4",
                    "A strided transfer moves its blocks and leaves the gaps alone.",
                    pe -> onEach(pe, RegionShape.WRITABLE, Transfers::strided)),
            new Check<>(
                    "SPML-5",
                    "An access outside the region is refused and changes nothing.",
                    pe -> onEach(pe, List.of(RegionShape.values()), Transfers::outOfRange)),
            new Check<>(
                    "SPML-6",
                    "A read-only region refuses every write, and allows an atomic read.",
                    pe -> onEach(pe, RegionShape.UNWRITABLE, Transfers::readOnly)),
            new Check<>(
                    "SPML-7",
                    "Each atomic changes its word alone, and gives the old value, sign-extended.",
                    pe -> onEach(pe, RegionShape.ALIGNED, Atomics::words)),
            new Check<>(
                    "SPML-8",
                    "Accumulates and vector compare-and-swaps work element by element.",
                    pe -> onEach(pe, HEAP_AND_WINDOW, Atomics::vectors)),
            new Check<>(
                    "SPML-9",
                    "No atomic update is lost among PEs and threads, nor against the CPU if it says coherentWithCpu.",
                    pe -> HEAP_AND_WINDOW.forEach(shape -> Contention.check(pe, shape))),
            new Check<>(
                    "SPML-10",
                    "Writes and atomics before a fence arrive before those after it.",
                    pe -> onEach(pe, HEAP_AND_WINDOW, route -> Ordering.fence(pe, route))),
            new Check<>(
                    "SPML-11",
                    "A signal arrives after its data, also when there is none.",
                    pe -> onEach(pe, HEAP_AND_WINDOW, route -> Ordering.signal(pe, route))),
            new Check<>(
                    "SPML-12",
                    "Operations arrive though no call follows and the target only computes.",
                    pe -> toNext(pe, HEAP_AND_WINDOW, route -> Ordering.unattended(pe, route))),
            new Check<>(
                    "SPML-13",
                    "Threads may share a channel, and quiet covers what all of them issued.",
                    pe -> toNext(pe, HEAP_AND_WINDOW, route -> Copies.fromThreads(pe, route))),
            new Check<>(
                    "SPML-14",
                    "A key is the same each time, a cut one is refused, and a registration may close twice.",
                    Transfers::keys),
            new Check<>(
                    "SPML-15",
                    "A key that is mapped shows the whole region.",
                    pe -> onEach(pe, RegionShape.READABLE, Transfers::mapped)),
            new Check<>(
                    "SPML-16",
                    "A messenger copies a parcel of any size up to its limit, and delivers it once and whole.",
                    Parcels.check(Parcels::sizes)),
            new Check<>(
                    "SPML-17",
                    "Threads may flood a messenger at once, and every parcel that it accepts arrives.",
                    Parcels.check(Parcels::flood)),
            new Check<>(
                    "SPML-18",
                    "An idle messenger accepts parcels, and they arrive though no call follows on either PE.",
                    Parcels.check(Parcels::unattended)),
            new Check<>(
                    "SPML-19",
                    "A put's source is free on return also when it lies in a registered region.",
                    Lifetimes::registeredSource),
            new Check<>(
                    "SPML-20",
                    "A buffer outside all regions is not touched once its arena is closed.",
                    pe -> toNext(pe, List.of(RegionShape.WINDOW, RegionShape.HEAP), Lifetimes::unregisteredBuffer)),
            new Check<>(
                    "SPML-21",
                    "Closing a registration releases what it held, in Java and in native code.",
                    Lifetimes::closedRegistrations),
            new Check<>(
                    "SPML-22",
                    "A transport's own thread wakes the waiters when it has done work.",
                    pe -> toNext(pe, List.of(RegionShape.WINDOW), route -> Completions.wakes(pe, route))),
            new Check<>("SPML-23", "A put or get that fails is not reported as done.", Completions::failures));

    /** For a test class. */
    protected SpmlSuite() {}

    /** The component to test. */
    protected abstract SpmlComponent component();

    /** The node, counted from 0, that the kit's {@code Job} gives for a PE. By default all are on one. */
    protected int nodeOf(int pe) {
        return 0;
    }

    @Override
    final Stream<DynamicTest> tests(Setup setup) {
        int[] nodes = IntStream.range(0, setup.pes()).map(this::nodeOf).toArray();
        return new Subject<>(Framework.SPML, component(), setup).tests(CHECKS, nodes);
    }
}
