package io.jshmem.tck;

import io.jshmem.spi.Component;
import io.jshmem.spi.ComponentModule;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.bootstrap.Bootstrap;
import io.jshmem.spi.bootstrap.BootstrapComponent;
import io.jshmem.spi.memheap.Allocator;
import io.jshmem.spi.memheap.MemheapComponent;
import io.jshmem.spi.smsc.SingleCopy;
import io.jshmem.spi.smsc.SmscComponent;
import io.jshmem.spi.spml.SpmlComponent;
import io.jshmem.spi.spml.Transport;
import io.jshmem.spi.sshmem.MemoryProvider;
import io.jshmem.spi.sshmem.SshmemComponent;

/** A component for each framework, sound but for the fault that its setting names. */
public abstract class Faulty<M extends ComponentModule> implements Component<M> {
    private final Class<? extends M> moduleClass;

    Faulty(Class<? extends M> moduleClass) {
        this.moduleClass = moduleClass;
    }

    @Override
    public String name() {
        return "faulty";
    }

    @Override
    public int interfaceVersion() {
        return INTERFACE_VERSION;
    }

    @Override
    public Probe probe(Settings settings) {
        return settings.getString("memheap.faulty.fault").equals("unusable")
                ? Probe.unusable("no such device")
                : Probe.usable("");
    }

    @Override
    public Class<? extends M> moduleClass() {
        return moduleClass;
    }

    public static final class Spml extends Faulty<Transport> implements SpmlComponent {
        public Spml() {
            super(FaultyTransport.class);
        }
    }

    public static final class Memheap extends Faulty<Allocator> implements MemheapComponent {
        public Memheap() {
            super(FaultyAllocator.class);
        }
    }

    public static final class Sshmem extends Faulty<MemoryProvider> implements SshmemComponent {
        public Sshmem() {
            super(FaultyProvider.class);
        }
    }

    public static final class Smsc extends Faulty<SingleCopy> implements SmscComponent {
        public Smsc() {
            super(FaultyCopy.class);
        }
    }

    public static final class Boot extends Faulty<Bootstrap> implements BootstrapComponent {
        public Boot() {
            super(FaultyBootstrap.class);
        }
    }
}
