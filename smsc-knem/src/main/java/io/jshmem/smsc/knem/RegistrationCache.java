package io.jshmem.smsc.knem;

import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Pins the same memory with the same rights once, however often it is registered. An entry goes with its last user,
 * and serves no mere part of its range: the driver would answer from freed memory with success and old data.
 */
final class RegistrationCache implements AutoCloseable {
    private final KnemDevice device;
    private final Map<Ranges, Pinned> entries = new HashMap<>();

    private record Range(long address, long length) {}

    private record Ranges(List<Range> parts, boolean writable) {}

    private record Pinned(KnemKey key, Set<Registration> users) {}

    RegistrationCache(KnemDevice device) {
        this.device = device;
    }

    synchronized Registration register(Region region) {
        Ranges ranges = new Ranges(
                region.parts().stream()
                        .map(part -> new Range(part.address(), part.byteSize()))
                        .toList(),
                region.writable());
        Pinned pinned = entries.computeIfAbsent(ranges, _ -> new Pinned(pin(region), new HashSet<>()));
        Registration user = new Registration() {
            @Override
            public byte[] packKey() {
                return pinned.key().pack();
            }

            @Override
            public void close() {
                release(ranges, pinned, this);
            }
        };
        pinned.users().add(user);
        return user;
    }

    private KnemKey pin(Region region) {
        if (region.parts().isEmpty()) {
            return new KnemKey(0, 0, 0, region.writable());
        }
        long cookie = device.createRegion(region.parts(), region.writable());
        return new KnemKey(cookie, region.parts().getFirst().address(), region.byteSize(), region.writable());
    }

    private synchronized void release(Ranges ranges, Pinned pinned, Registration user) {
        if (pinned.users().remove(user) && pinned.users().isEmpty()) {
            entries.remove(ranges);
            unpin(pinned);
        }
    }

    private void unpin(Pinned pinned) {
        pinned.users().clear();
        if (pinned.key().length() > 0) {
            device.destroyRegion(pinned.key().cookie());
        }
    }

    @Override
    public synchronized void close() {
        entries.values().forEach(this::unpin);
        entries.clear();
    }
}
