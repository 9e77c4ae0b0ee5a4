package io.jshmem.tck;

import static org.junit.jupiter.api.Assertions.assertNotNull;

import io.jshmem.mca.Framework;
import io.jshmem.spi.smsc.SingleCopy;
import io.jshmem.spi.smsc.SmscComponent;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** The rules for a single-copy mechanism. */
public abstract class SmscSuite extends ComponentSuite {
    private static final List<Check<SingleCopy>> CHECKS = List.of(
            new Check<>(
                    "SMSC-1",
                    "copyTo writes exactly its range, and is complete on return.",
                    pe -> onEach(pe, RegionShape.WRITABLE, Copies::puts)),
            new Check<>(
                    "SMSC-2",
                    "copyFrom fills exactly its buffer.",
                    pe -> onEach(pe, RegionShape.READABLE, Copies::gets)),
            new Check<>(
                    "SMSC-3",
                    "A range outside the region is refused before any byte moves.",
                    pe -> onEach(pe, List.of(RegionShape.values()), Copies::outOfRange)),
            new Check<>(
                    "SMSC-4",
                    "A write to a read-only region is refused.",
                    pe -> onEach(pe, RegionShape.UNWRITABLE, Copies::readOnly)),
            new Check<>(
                    "SMSC-5",
                    "A key is the same each time, a cut one is refused, and a registration may close twice.",
                    SmscSuite::keys),
            new Check<>(
                    "SMSC-6",
                    "Several threads may copy at once.",
                    pe -> onEach(pe, List.of(RegionShape.PARTS), path -> Copies.fromThreads(pe, path))));

    /** For a test class. */
    protected SmscSuite() {}

    /** The component to test. */
    protected abstract SmscComponent component();

    @Override
    final Stream<DynamicTest> tests(Setup setup) {
        return new Subject<>(Framework.SMSC, component(), setup).tests(CHECKS, new int[setup.pes()]);
    }

    private static void onEach(KitPe<SingleCopy> pe, List<RegionShape> shapes, Consumer<Path> check) {
        for (int peer : IntStream.of(pe.next(), pe.number()).distinct().toArray()) {
            SingleCopy.Endpoint endpoint = pe.module().endpoint(peer);
            for (RegionShape shape : shapes) {
                Exposed target = Exposed.onAll(pe, shape, pe.module()::register).get(peer);
                try (SingleCopy.PeerMemory memory =
                        endpoint.unpackKey(target.registration().packKey())) {
                    check.accept(new CopyPath(target, memory));
                }
            }
            endpoint.close();
            pe.cleanUpTogether();
        }
    }

    private static void keys(KitPe<SingleCopy> pe) {
        assertNotNull(pe.module().features(), "features()");
        List<Exposed> all = Exposed.onAll(pe, RegionShape.PARTS, pe.module()::register);
        try (SingleCopy.Endpoint endpoint = pe.module().endpoint(pe.next())) {
            Copies.keys(all.get(pe.next()), key -> endpoint.unpackKey(key).close());
        }
        pe.defer(all.get(pe.number()).registration()::close);
    }

    private record CopyPath(Exposed target, SingleCopy.PeerMemory memory) implements Path {
        @Override
        public void put(long offset, MemorySegment source) {
            memory.copyTo(offset, source);
        }

        @Override
        public void get(long offset, MemorySegment destination) {
            memory.copyFrom(offset, destination);
        }

        @Override
        public void complete() {}
    }
}
