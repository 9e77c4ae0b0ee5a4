package io.jshmem.tck;

import io.jshmem.spi.bootstrap.BootstrapComponent;
import io.jshmem.spi.memheap.MemheapComponent;
import io.jshmem.spi.smsc.SmscComponent;
import io.jshmem.spi.spml.SpmlComponent;
import io.jshmem.spi.sshmem.SshmemComponent;

/** The suites of the {@link Faulty} components. */
final class Suites {
    private Suites() {}

    static ComponentSuite of(String framework) {
        return switch (framework) {
            case "spml" -> new OfSpml();
            case "smsc" -> new OfSmsc();
            case "sshmem" -> new OfSshmem();
            case "memheap" -> new OfMemheap();
            default -> new OfBootstrap();
        };
    }

    static class OfSpml extends SpmlSuite {
        @Override
        protected SpmlComponent component() {
            return new Faulty.Spml();
        }
    }

    static class OfSmsc extends SmscSuite {
        @Override
        protected SmscComponent component() {
            return new Faulty.Smsc();
        }
    }

    static class OfSshmem extends SshmemSuite {
        @Override
        protected SshmemComponent component() {
            return new Faulty.Sshmem();
        }
    }

    static class OfMemheap extends MemheapSuite {
        @Override
        protected MemheapComponent component() {
            return new Faulty.Memheap();
        }
    }

    static class OfBootstrap extends BootstrapSuite {
        @Override
        protected BootstrapComponent component() {
            return new Faulty.Boot();
        }
    }
}
