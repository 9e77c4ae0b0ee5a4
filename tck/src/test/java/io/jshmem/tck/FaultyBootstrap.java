package io.jshmem.tck;

import io.jshmem.spi.Settings;
import io.jshmem.spi.bootstrap.Bootstrap;
import jakarta.inject.Inject;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** A job of one PE. */
final class FaultyBootstrap implements Bootstrap {
    private final String fault;
    private final Map<String, byte[]> values = new HashMap<>();

    @Inject
    FaultyBootstrap(Settings settings) {
        fault = settings.getString("bootstrap.faulty.fault");
    }

    @Override
    public int rank() {
        return fault.equals("counts-from-one") ? 1 : 0;
    }

    @Override
    public int size() {
        return 1;
    }

    @Override
    public void publish(String key, byte[] value) {
        values.put(stored(key), Arrays.copyOf(value, Math.min(value.length, fault.equals("cuts") ? 65_536 : 1 << 30)));
    }

    @Override
    public void fence() {}

    @Override
    public byte[] lookup(int pe, String key) {
        return values.get(stored(key));
    }

    private String stored(String key) {
        return fault.equals("folds-case") ? key.toLowerCase(Locale.ROOT) : key;
    }

    @Override
    public void abort(int status) {
        throw new UnsupportedOperationException("no rule aborts");
    }

    @Override
    public void fail(Throwable cause) {
        throw new UnsupportedOperationException("no rule fails a PE that is a process");
    }
}
