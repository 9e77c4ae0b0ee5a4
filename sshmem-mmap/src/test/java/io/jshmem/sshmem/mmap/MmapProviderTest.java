package io.jshmem.sshmem.mmap;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jshmem.mca.Mca;
import io.jshmem.os.BulkCopy;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.SetupException;
import io.jshmem.spi.sshmem.Attachment;
import io.jshmem.spi.sshmem.SharedSegment;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class MmapProviderTest {
    private static final long MIB = 1 << 20;

    @TempDir
    Path directory;

    private record OneNode(int myPe, int nPes, long id) implements Job {
        @Override
        public int nodeOf(int pe) {
            return 0;
        }
    }

    private static MmapProvider provider(String backing, Path directory) {
        var settings = Map.of(MmapSettings.BACKING, backing, MmapSettings.DIRECTORY, directory.toString());
        return new MmapProvider(Mca.load(settings).settings(), new OneNode(0, 256, 1));
    }

    private static SegmentKey keyOf(SharedSegment segment) {
        return SegmentKey.unpack(segment.key().orElseThrow());
    }

    private static long mappingsOf(SegmentKey key) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains(SegmentKey.fileName(key.nonce())))
                .count();
    }

    /** Maps a segment as another process would. */
    private static Attachment attachByPath(SegmentKey key) {
        try (BackingFile file = BackingFile.open(key)) {
            return new Mapping(file).forNeighbour();
        }
    }

    @RepeatedTest(6)
    void closingWaitsForACopyThatIsUnderWay() throws Exception {
        try (MmapProvider provider = provider("memfd", directory)) {
            SharedSegment segment = provider.create(2 * MIB);
            SegmentKey key = keyOf(segment);
            MemorySegment memory = segment.memory();
            CountDownLatch copying = new CountDownLatch(10);
            Thread copier = Thread.ofPlatform().start(() -> {
                try {
                    for (int i = 0; i < 1000; i++) {
                        BulkCopy.copy(memory, 0, memory, MIB, MIB);
                        copying.countDown();
                    }
                } catch (IllegalStateException closed) {
                    // The close came between two copies.
                }
            });
            copying.await();
            // The copier was between two copies when it woke us.
            Thread.sleep(2);
            segment.close();
            assertThat(mappingsOf(key)).isZero();
            copier.join();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"memfd", "file"})
    void aSecondMappingSeesBeyondTwoGibibytesAndOutlivesTheOwner(String backing) {
        long far = (3L << 30) - 8;
        try (MmapProvider provider = provider(backing, directory)) {
            SharedSegment segment = provider.create(3L << 30);
            segment.commit(far, 8);
            segment.memory().set(JAVA_LONG, far, 42);
            SegmentKey key = keyOf(segment);
            try (Attachment other = attachByPath(key)) {
                assertThat(other.memory().address() % SharedSegment.ALIGNMENT).isZero();
                segment.close();
                assertThat(other.memory().get(JAVA_LONG, far)).isEqualTo(42);
            }
            assertThatThrownBy(() -> provider.attach(key.pack())).isInstanceOf(ComponentException.class);
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void hugePagesComeOnlyWhenAskedFor() throws IOException {
        Path policy = Path.of("/sys/kernel/mm/transparent_hugepage/shmem_enabled");
        assumeTrue(Files.exists(policy) && Files.readString(policy).matches("(?s).*\\[(never|advise)].*"));
        assertThat(hugeBytesWith("off")).isZero();
        assertThat(hugeBytesWith("on")).isEqualTo(4 * MIB);
    }

    /** Backs a range that touches two huge pages and the odd end of a segment. */
    private static long hugeBytesWith(String setting) throws IOException {
        var settings = Mca.load(Map.of(MmapSettings.HUGE_PAGES, setting)).settings();
        try (MmapProvider provider = new MmapProvider(settings, new OneNode(0, 1, 1))) {
            SharedSegment segment = provider.create(7 * MIB);
            segment.commit(3 * MIB, 4 * MIB);
            assertThat(segment.memory().get(JAVA_LONG, 7 * MIB - 8)).isZero();
            String name = SegmentKey.fileName(keyOf(segment).nonce());
            String line = Files.readAllLines(Path.of("/proc/self/smaps")).stream()
                    .dropWhile(each -> !each.contains(name))
                    .filter(each -> each.startsWith("ShmemPmdMapped:"))
                    .findFirst()
                    .orElseThrow();
            return Long.parseLong(line.replaceAll("\\D", "")) << 10;
        }
    }

    @Test
    void attachmentsInThisProcessShareOneMappingUntilTheLastCloses() throws IOException {
        try (MmapProvider provider = provider("memfd", directory)) {
            SharedSegment segment = provider.create(MIB);
            SegmentKey key = keyOf(segment);
            List<Attachment> attachments = new ArrayList<>();
            for (int i = 0; i < 256; i++) {
                attachments.add(provider.attach(key.pack()));
            }
            Attachment last = attachments.removeLast();
            segment.memory().set(JAVA_LONG, 0, 7);
            segment.close();
            attachments.forEach(Attachment::close);
            attachments.forEach(Attachment::close);
            assertThat(mappingsOf(key)).isEqualTo(1);
            assertThat(last.memory().get(JAVA_LONG, 0)).isEqualTo(7);
            last.close();
            assertThat(mappingsOf(key)).isZero();
            assertThatThrownBy(() -> last.memory().get(JAVA_LONG, 0)).isInstanceOf(IllegalStateException.class);
        }
    }

    @Test
    void aDescriptorThatNowHoldsAnotherSegmentIsRefused() {
        try (MmapProvider provider = provider("memfd", directory)) {
            SegmentKey key = keyOf(provider.create(MIB));
            SegmentKey stale = new SegmentKey(key.nonce() + 1, MIB, key.pageSize(), key.path());
            assertThatThrownBy(() -> provider.attach(stale.pack())).hasMessageContaining("is no longer at");
        }
    }

    @Test
    void aFileIsPrivateAndLosesItsName() throws IOException {
        try (MmapProvider provider = provider("file", directory)) {
            SharedSegment segment = provider.create(MIB);
            assertThat(segment.hasName()).isTrue();
            assertThat(Files.getPosixFilePermissions(Path.of(keyOf(segment).path())))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
            segment.removeName();
            assertThat(directory).isEmptyDirectory();
            segment.commit(0, MIB);
            assertThat(segment.memory().get(JAVA_LONG, MIB - 8)).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"memfd", "file"})
    void descriptorsCloseOnExec(String backing) throws IOException {
        try (BackingFile file =
                backing.equals("file") ? BackingFile.createIn(directory, MIB) : BackingFile.createMemfd(MIB)) {
            String flags = Files.readAllLines(Path.of("/proc/self/fdinfo/" + file.fd()))
                    .get(1)
                    .replaceAll("\\D", "");
            assertThat(Integer.parseInt(flags, 8) & 0x80000).isNotZero();
        }
    }

    @Test
    void autoAsksOneNeighbourAndTakesAFileIfItsMemfdCannotBeOpened() {
        try (MmapProvider first = provider("auto", directory);
                MmapProvider second = provider("auto", directory)) {
            MmapProvider neighbour = provider("auto", directory);
            byte[] address = neighbour.address();
            List<Integer> asked = new ArrayList<>();
            first.address();
            first.connect(pe -> {
                asked.add(pe);
                return address;
            });
            assertThat(asked).containsExactly(128);
            assertThat(first.create(MIB).hasName()).isFalse();

            neighbour.close();
            second.address();
            second.connect(_ -> address);
            assertThat(second.create(MIB).hasName()).isTrue();
        }
    }

    @Test
    void commitBacksTheRangeAndKeepsItsContents() throws IOException {
        try (MmapProvider provider = provider("memfd", directory)) {
            SharedSegment segment = provider.create(256 * MIB);
            segment.memory().set(JAVA_LONG, 5 * MIB, 9);
            segment.commit(4 * MIB, 2 * MIB);
            segment.commit(3 * MIB, 70 * MIB);
            String blocks = Command.of("stat", "-Lc", "%b", keyOf(segment).path())
                    .run()
                    .succeeded()
                    .out();
            assertThat(Long.parseLong(blocks.strip()) * 512).isBetween(70 * MIB, 74 * MIB);
            assertThat(segment.memory().get(JAVA_LONG, 5 * MIB)).isEqualTo(9);
        }
    }

    @Test
    void moreThanTheMachineHasIsRefusedAtOnce() {
        long size = 32L << 40;
        try (MmapProvider provider = provider("memfd", directory)) {
            SharedSegment segment = provider.create(size);
            assertThatThrownBy(() -> segment.commit(0, size))
                    .isInstanceOf(NoMemoryException.class)
                    .hasMessageContaining("the machine has only");
            assertThatThrownBy(() -> provider.create(1L << 59)).isInstanceOf(NoMemoryException.class);
            assertThatThrownBy(() -> provider.create(Long.MAX_VALUE - 4095)).isInstanceOf(NoMemoryException.class);
        }
    }

    @Test
    void aFullFileSystemIsAnExceptionAndTheSegmentStaysUsable() {
        Needs.namespaces();
        String script = "mount -t tmpfs -o size=1m none \"$0\" && exec \"$@\"";
        String out = Command.of(
                        "unshare", "-rm", "sh", "-c", script, directory, Checkout.java(Overfill.class), directory)
                .run()
                .succeeded()
                .out();
        assertThat(out).contains(directory.toString(), "errno 28", MmapSettings.DIRECTORY, "then 5");
    }

    static final class Overfill {
        private Overfill() {}

        static void main(String[] args) {
            try (MmapProvider provider = provider("file", Path.of(args[0]))) {
                SharedSegment segment = provider.create(8 * MIB);
                try {
                    segment.commit(0, 2 * MIB);
                } catch (NoMemoryException e) {
                    IO.println(e.getMessage());
                }
                segment.commit(0, MIB / 2);
                segment.memory().set(JAVA_LONG, 0, 5);
                IO.println("then " + segment.memory().get(JAVA_LONG, 0));
            }
        }
    }

    @Test
    void badSettingsAreNamed() {
        assertThatThrownBy(() -> provider("sysv", directory))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("auto, memfd or file");
        assertThatThrownBy(() -> provider("file", directory.resolve("missing")))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("no such directory");
    }
}
