package io.jshmem.runtime.bootstrap;

import io.jshmem.spi.Component;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.bootstrap.Bootstrap;
import io.jshmem.spi.bootstrap.BootstrapComponent;
import jakarta.inject.Inject;
import java.util.Optional;

/** PEs as threads of one JVM. */
public final class ThreadsComponent implements BootstrapComponent {
    /** For {@link java.util.ServiceLoader}. */
    public ThreadsComponent() {}

    @Override
    public String name() {
        return "threads";
    }

    @Override
    public int interfaceVersion() {
        return Component.INTERFACE_VERSION;
    }

    @Override
    public Probe probe(Settings settings) {
        return ThreadRank.CURRENT.isBound()
                ? Probe.usable("PEs are threads of this JVM")
                : Probe.unusable("it serves only Shmem.runThreads");
    }

    @Override
    public Class<? extends Bootstrap> moduleClass() {
        return AsThread.class;
    }

    static final class AsThread extends InProcessBootstrap {
        private final int nodes;

        @Inject
        AsThread(Settings settings) {
            super(ThreadRank.CURRENT.get());
            nodes = settings.getInt("bootstrap.threads.nodes", 1, Integer.MAX_VALUE);
        }

        @Override
        public boolean sharesProcess() {
            return true;
        }

        @Override
        public Optional<String> nodeName() {
            return Optional.of(Long.toString((long) rank() * nodes / size()));
        }
    }
}
