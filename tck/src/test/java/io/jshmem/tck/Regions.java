package io.jshmem.tck;

import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The registered regions of this JVM, with the checks on access that a fault may skip. */
record Regions(String fault) {
    private static final Map<Long, Region> BY_KEY = new ConcurrentHashMap<>();
    private static final AtomicLong KEYS = new AtomicLong();

    Registration register(Region region) {
        long key = KEYS.incrementAndGet();
        BY_KEY.put(key, region);
        return new Registration() {
            @Override
            public byte[] packKey() {
                return ByteBuffer.allocate(8).putLong(key).array();
            }

            @Override
            public void close() {
                if (fault.equals("leaks-native")) {
                    var _ = Arena.global().allocate(512);
                }
                if (!fault.equals("never-closes")) {
                    BY_KEY.remove(key);
                }
            }
        };
    }

    boolean isOpen(Region region) {
        return BY_KEY.containsValue(region);
    }

    boolean holds(MemorySegment local) {
        return BY_KEY.values().stream()
                .flatMap(region -> region.parts().stream())
                .anyMatch(part -> part.asOverlappingSlice(local).isPresent());
    }

    Region find(byte[] key) {
        if (key.length != 8 && !fault.equals("trusts-keys")) {
            throw new ComponentException("a key has 8 bytes");
        }
        return BY_KEY.get(ByteBuffer.wrap(key).getLong());
    }

    void check(Region region, long offset, long length, boolean writes) {
        boolean inRange = offset >= 0
                && (fault.equals("bounds-overflow")
                        ? offset + length <= region.byteSize()
                        : offset <= region.byteSize() - length);
        if (!inRange && !(writes && fault.equals("skips-bounds"))) {
            throw new AccessRefusedException("out of range");
        }
        if (writes && !region.writable() && !fault.equals("skips-rights")) {
            throw new AccessRefusedException("read-only");
        }
    }

    /** Without a bounds check, native code writes straight past the end of the part. */
    void write(Region region, long offset, MemorySegment source) {
        if (fault.equals("skips-bounds") && region.parts().size() == 1) {
            region.parts()
                    .getFirst()
                    .reinterpret(Long.MAX_VALUE)
                    .asSlice(offset)
                    .copyFrom(source);
        } else {
            region.write(offset, source);
        }
    }
}
