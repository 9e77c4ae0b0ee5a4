package io.jshmem.tck;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jshmem.mca.Framework;
import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.sshmem.Attachment;
import io.jshmem.spi.sshmem.MemoryProvider;
import io.jshmem.spi.sshmem.SharedSegment;
import io.jshmem.spi.sshmem.SshmemComponent;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** The rules for a provider of heap memory. Those about attaching bind only segments that have a key. */
public abstract class SshmemSuite extends ComponentSuite {
    private static final long PAGE = 4096;
    private static final long[] SIZES = {PAGE, 3 * PAGE, SharedSegment.ALIGNMENT + PAGE};
    private static final List<Check<MemoryProvider>> CHECKS = List.of(
            new Check<>(
                    "SSHMEM-1",
                    "A segment is native, aligned, of the size asked for, and reads as zero.",
                    SshmemSuite::fresh),
            new Check<>(
                    "SSHMEM-2",
                    "Segments share no byte, also when threads create them at once.",
                    SshmemSuite::separate),
            new Check<>("SSHMEM-3", "commit keeps the contents, for any range.", SshmemSuite::commit),
            new Check<>(
                    "SSHMEM-4",
                    "An attachment is the same memory, and outlives its segment and the segment's name.",
                    SshmemSuite::attach),
            new Check<>("SSHMEM-5", "Closed memory throws when touched, and may be closed again.", SshmemSuite::closed),
            new Check<>("SSHMEM-6", "A cut key is refused.", SshmemSuite::cutKeys),
            new Check<>(
                    "SSHMEM-7",
                    "A size that cannot be had is a NoMemoryException, and the provider stays usable.",
                    SshmemSuite::tooLarge));

    /** For a test class. */
    protected SshmemSuite() {}

    /** The component to test. */
    protected abstract SshmemComponent component();

    @Override
    final Stream<DynamicTest> tests(Setup setup) {
        return new Subject<>(Framework.SSHMEM, component(), setup).tests(CHECKS, new int[setup.pes()]);
    }

    private static SharedSegment create(KitPe<MemoryProvider> pe, long size) {
        SharedSegment segment = pe.module().create(size);
        pe.defer(segment::close);
        segment.commit(0, size);
        return segment;
    }

    /** The second round would get the first one's dirty pages from a provider that reuses them. */
    private static void fresh(KitPe<MemoryProvider> pe) {
        for (int round = 0; round < 2; round++) {
            for (long size : SIZES) {
                MemorySegment memory = create(pe, size).memory();
                assertTrue(memory.isNative(), "the segment is on the Java heap");
                assertEquals(size, memory.byteSize(), "the size");
                assertEquals(0, memory.address() % SharedSegment.ALIGNMENT, "the address modulo the alignment");
                assertEquals(-1, memory.mismatch(MemorySegment.ofArray(new byte[(int) size])), "first byte not zero");
                memory.fill((byte) 1);
            }
            pe.cleanUpTogether();
        }
    }

    private static void separate(KitPe<MemoryProvider> pe) {
        SharedSegment[] segments = new SharedSegment[4];
        pe.inParallel(segments.length, i -> segments[i] = pe.module().create(3 * PAGE));
        Noise noise = new Noise(pe.number());
        List<MemorySegment> contents = new ArrayList<>();
        for (SharedSegment segment : segments) {
            pe.defer(segment::close);
            segment.commit(0, 3 * PAGE);
            contents.add(noise.next(3 * PAGE));
            segment.memory().copyFrom(contents.getLast());
        }
        pe.barrier();
        for (int i = 0; i < segments.length; i++) {
            assertEquals(-1, segments[i].memory().mismatch(contents.get(i)), "first byte that another segment changed");
        }
    }

    private static void commit(KitPe<MemoryProvider> pe) {
        SharedSegment segment = create(pe, 3 * PAGE);
        MemorySegment contents = new Noise(1).next(3 * PAGE);
        segment.memory().copyFrom(contents);
        for (long[] range : new long[][] {{0, 0}, {1, 1}, {PAGE - 3, 7}, {61, 3 * PAGE - 61}, {3 * PAGE, 0}}) {
            segment.commit(range[0], range[1]);
            assertEquals(
                    -1,
                    segment.memory().mismatch(contents),
                    "first byte changed by commit(" + range[0] + ", " + range[1] + ")");
        }
    }

    private static void attach(KitPe<MemoryProvider> pe) {
        for (long size : SIZES) {
            SharedSegment own = create(pe, size);
            List<Optional<byte[]>> keys = pe.gather(own.key());
            if (keys.stream().anyMatch(Optional::isEmpty)) {
                return;
            }
            Attachment next = pe.module().attach(keys.get(pe.next()).orElseThrow());
            pe.defer(next::close);
            Attachment self = pe.module().attach(keys.get(pe.number()).orElseThrow());
            pe.defer(self::close);
            assertEquals(size, next.memory().byteSize(), "the size of an attachment");
            own.memory().set(JAVA_LONG, 0, 100L + pe.number());
            next.memory().set(JAVA_LONG, size - 8, 200L + pe.next());
            pe.barrier();
            if (own.hasName()) {
                own.removeName();
            }
            assertEquals(200L + pe.number(), own.memory().get(JAVA_LONG, size - 8), "what a neighbour stored");
            assertEquals(-1, self.memory().mismatch(own.memory()), "first byte that differs in our own attachment");
            own.close();
            pe.barrier();
            assertEquals(100L + pe.next(), next.memory().get(JAVA_LONG, 0), "what the owner stored before it closed");
        }
    }

    private static void closed(KitPe<MemoryProvider> pe) {
        SharedSegment segment = create(pe, PAGE);
        segment.key().map(pe.module()::attach).ifPresent(attached -> dies(attached.memory(), attached::close));
        segment.memory().set(JAVA_BYTE, 0, (byte) 1);
        dies(segment.memory(), segment::close);
    }

    /** Asks the scope, since touching unmapped memory whose scope lives would crash the JVM. */
    private static void dies(MemorySegment memory, Runnable close) {
        close.run();
        assertTrue(!memory.scope().isAlive(), "close() left the memory's arena open");
        close.run();
    }

    private static void cutKeys(KitPe<MemoryProvider> pe) {
        byte[] key = create(pe, PAGE).key().orElse(new byte[8]);
        Copies.cutKeys(key, cut -> pe.module().attach(cut).close());
    }

    private static void tooLarge(KitPe<MemoryProvider> pe) {
        var _ = assertThrows(
                NoMemoryException.class, () -> pe.module().create(1L << 60).close(), "a segment of 1 EiB");
        assertEquals(PAGE, create(pe, PAGE).memory().byteSize(), "the size of the next segment");
    }
}
