package io.jshmem.mca;

import io.jshmem.spi.Component;
import io.jshmem.spi.ComponentModule;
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
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kind of component.
 *
 * @param <M> the running thing that its components describe
 */
public final class Framework<M extends ComponentModule> {
    public static final Framework<Bootstrap> BOOTSTRAP = new Framework<>("bootstrap", BootstrapComponent.class);
    public static final Framework<Allocator> MEMHEAP = new Framework<>("memheap", MemheapComponent.class);
    public static final Framework<MemoryProvider> SSHMEM = new Framework<>("sshmem", SshmemComponent.class);
    public static final Framework<SingleCopy> SMSC = new Framework<>("smsc", SmscComponent.class);
    public static final Framework<Transport> SPML = new Framework<>("spml", SpmlComponent.class);

    /** All five, in the order in which a PE starts them. */
    public static final List<Framework<?>> ALL = List.of(BOOTSTRAP, MEMHEAP, SSHMEM, SMSC, SPML);

    private final String name;
    private final Class<? extends Component<M>> service;

    private Framework(String name, Class<? extends Component<M>> service) {
        this.name = name;
        this.service = service;
    }

    static @Nullable Framework<?> named(String name) {
        for (Framework<?> framework : ALL) {
            if (framework.name.equalsIgnoreCase(name)) {
                return framework;
            }
        }
        return null;
    }

    /** The name in settings. */
    public String name() {
        return name;
    }

    Class<? extends Component<M>> service() {
        return service;
    }

    String selectKey() {
        return name + ".select";
    }

    String priorityKey(String component) {
        return name + "." + component + ".priority";
    }

    @Override
    public String toString() {
        return name;
    }
}
