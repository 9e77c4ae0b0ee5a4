package io.jshmem.sshmem.mmap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.PeerAddresses;
import io.jshmem.spi.Settings;
import io.jshmem.spi.sshmem.Attachment;
import io.jshmem.spi.sshmem.MemoryProvider;
import io.jshmem.spi.sshmem.SharedSegment;
import io.jshmem.sshmem.mmap.MmapSettings.Backing;
import jakarta.inject.Inject;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates segments in a memfd where neighbours can open one, and in a file elsewhere. */
final class MmapProvider implements MemoryProvider {
    /** More than any address space, and little enough to round up. */
    private static final long LARGEST_SEGMENT = 1L << 60;

    private final MmapSettings settings;
    private final Job job;
    private final List<MmapSegment> segments = new ArrayList<>();
    private final @Nullable HugePages hugePages;
    private boolean useFile;

    /** An empty memfd for a neighbour to try. */
    private @Nullable BackingFile sample;

    @Inject
    MmapProvider(Settings settings, Job job) {
        this.settings = MmapSettings.of(settings);
        this.job = job;
        hugePages = this.settings.hugePages() ? new HugePages(job.myPe()) : null;
        useFile = this.settings.backing() == Backing.FILE;
    }

    /** The user namespace's hash, then the sample's key; empty if there is nothing to decide. */
    @Override
    public synchronized byte[] address() {
        if (settings.backing() == Backing.AUTO && !useFile && sample == null) {
            try {
                sample = BackingFile.createMemfd(0);
            } catch (NoMemoryException _) {
                useFile = true;
            }
        }
        if (sample == null) {
            return new byte[0];
        }
        byte[] key = sample.key().pack();
        return ByteBuffer.allocate(Integer.BYTES + key.length)
                .putInt(userNamespace())
                .put(key)
                .array();
    }

    /** Tries the neighbour halfway round the node, which is the likeliest to be in another container. */
    @Override
    public synchronized void connect(PeerAddresses peers) {
        int[] neighbours = job.neighbours();
        if (sample != null && neighbours.length > 1) {
            int me = Arrays.binarySearch(neighbours, job.myPe());
            useFile = !sharesMemfds(peers.of(neighbours[(me + neighbours.length / 2) % neighbours.length]));
        }
    }

    private static boolean sharesMemfds(byte[] address) {
        if (address.length <= Integer.BYTES) {
            return false;
        }
        // A parent namespace can open its child's descriptors, but not the other way round.
        if (ByteBuffer.wrap(address).getInt() != userNamespace()) {
            return false;
        }
        try {
            BackingFile.open(SegmentKey.unpack(Arrays.copyOfRange(address, Integer.BYTES, address.length)))
                    .close();
            return true;
        } catch (ComponentException _) {
            return false;
        }
    }

    private static int userNamespace() {
        return Arrays.hashCode(BackingFile.linkTarget("/proc/self/ns/user").getBytes(UTF_8));
    }

    @Override
    public synchronized SharedSegment create(long byteSize) {
        if (byteSize <= 0) {
            throw new IllegalArgumentException("cannot create a segment of " + byteSize + " bytes");
        }
        if (byteSize > LARGEST_SEGMENT) {
            throw new NoMemoryException("a segment of " + byteSize + " bytes is larger than the address space");
        }
        MmapSegment segment = new MmapSegment(
                useFile ? BackingFile.createIn(settings.directory(), byteSize) : BackingFile.createMemfd(byteSize),
                hugePages);
        for (int i = segments.size() - 1; i >= 0; i--) {
            if (segments.get(i).isClosed()) {
                segments.remove(i);
            }
        }
        segments.add(segment);
        return segment;
    }

    @Override
    public Attachment attach(byte[] key) {
        return MmapSegment.attach(SegmentKey.unpack(key));
    }

    @Override
    public synchronized void close() {
        if (sample != null) {
            sample.close();
            sample = null;
        }
        while (!segments.isEmpty()) {
            segments.removeLast().close();
        }
    }
}
