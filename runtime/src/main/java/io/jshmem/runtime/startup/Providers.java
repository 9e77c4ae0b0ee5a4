package io.jshmem.runtime.startup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jshmem.mca.Candidate;
import io.jshmem.mca.Wiring;
import io.jshmem.memheap.Sizes;
import io.jshmem.os.Warning;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.smsc.SingleCopy;
import io.jshmem.spi.spml.NodeServices;
import io.jshmem.spi.sshmem.Attachment;
import io.jshmem.spi.sshmem.MemoryProvider;
import io.jshmem.spi.sshmem.SharedSegment;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The sshmem components in priority order. Those behind the first are built only when it cannot allocate. */
final class Providers implements NodeServices {
    private final List<Candidate<MemoryProvider>> candidates;
    private final Wiring wiring;
    private final Optional<SingleCopy> singleCopy;
    private final Map<String, MemoryProvider> built = new HashMap<>();

    private final Warning fellBack;

    Providers(
            int myPe,
            Map.Entry<String, MemoryProvider> first,
            List<Candidate<MemoryProvider>> candidates,
            Wiring wiring,
            Optional<SingleCopy> singleCopy) {
        this.candidates = candidates.stream()
                .dropWhile(candidate -> !candidate.name().equals(first.getKey()))
                .toList();
        fellBack = new Warning(myPe);
        this.wiring = wiring;
        this.singleCopy = singleCopy;
        built.put(first.getKey(), first.getValue());
    }

    @Override
    public SharedSegment create(long byteSize) {
        return create(byteSize, true);
    }

    /** A transport can serve a heap that neighbours cannot attach. */
    SharedSegment createForHeap(long byteSize) {
        return create(byteSize, false);
    }

    private SharedSegment create(long byteSize, boolean toAttach) {
        List<String> reasons = new ArrayList<>();
        List<String> failures = new ArrayList<>();
        for (Candidate<MemoryProvider> candidate : candidates) {
            try {
                SharedSegment segment = provider(candidate).create(byteSize);
                if (!toAttach || segment.key().isPresent()) {
                    if (!failures.isEmpty()) {
                        warnOfFallBack(candidate.name(), segment, failures);
                    }
                    return new Labelled(candidate.name(), segment);
                }
                segment.close();
                reasons.add(candidate.name() + ": its segments cannot be attached");
            } catch (ComponentException e) {
                reasons.add(candidate.name() + ": " + e.getMessage());
                failures.add(reasons.getLast());
            }
        }
        throw new NoMemoryException("no sshmem component can create a segment of " + Sizes.format(byteSize) + " ("
                + String.join("; ", reasons) + ")");
    }

    private void warnOfFallBack(String name, SharedSegment segment, List<String> reasons) {
        String cost = segment.key().isPresent()
                ? ""
                : ", which neighbours cannot map, so their accesses cost a system call or more";
        fellBack.giveOnce("a segment of " + Sizes.format(segment.memory().byteSize()) + " comes from sshmem " + name
                + cost + ". The cause is in sshmem " + String.join("; ", reasons)
                + " To get an exception instead, pass --mca sshmem "
                + candidates.getFirst().name() + ".");
    }

    @Override
    public Attachment attach(byte[] key) {
        int nameLength = key.length == 0 ? -1 : key[0];
        if (nameLength <= 0 || nameLength >= key.length) {
            throw new ComponentException("the key names no sshmem component");
        }
        String name = new String(key, 1, nameLength, UTF_8);
        for (Candidate<MemoryProvider> candidate : candidates) {
            if (candidate.name().equals(name)) {
                return provider(candidate).attach(Arrays.copyOfRange(key, 1 + nameLength, key.length));
            }
        }
        throw new ComponentException("the segment comes from sshmem " + name + ", which this PE lacks");
    }

    @Override
    public Optional<SingleCopy> singleCopy() {
        return singleCopy;
    }

    private synchronized MemoryProvider provider(Candidate<MemoryProvider> candidate) {
        if (!candidate.probe().usable()) {
            throw new ComponentException(candidate.probe().detail());
        }
        return built.computeIfAbsent(candidate.name(), _ -> wiring.build(candidate));
    }

    /** Puts the provider's name before its key: {@code length:1 name key}. */
    private record Labelled(String provider, SharedSegment segment) implements SharedSegment {
        @Override
        public MemorySegment memory() {
            return segment.memory();
        }

        @Override
        public Optional<byte[]> key() {
            byte[] name = provider.getBytes(UTF_8);
            return segment.key()
                    .map(key -> ByteBuffer.allocate(1 + name.length + key.length)
                            .put((byte) name.length)
                            .put(name)
                            .put(key)
                            .array());
        }

        @Override
        public void commit(long offset, long length) {
            segment.commit(offset, length);
        }

        @Override
        public boolean hasName() {
            return segment.hasName();
        }

        @Override
        public void removeName() {
            segment.removeName();
        }

        @Override
        public void close() {
            segment.close();
        }
    }
}
