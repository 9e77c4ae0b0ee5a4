package org.example;

import io.jshmem.spi.memheap.Allocator;
import io.jshmem.spi.memheap.OffsetSpace;
import jakarta.inject.Inject;

/** Modules of a third party's that carry Guice's own annotations. */
public final class GuiceUsers {
    private GuiceUsers() {}

    abstract static class Idle implements Allocator {
        @Override
        public OffsetSpace manage(long byteSize) {
            throw new IllegalStateException("It must not be built");
        }
    }

    public static final class Injected extends Idle {
        @com.google.inject.Inject
        Injected() {}
    }

    public static final class Sharing extends Idle {
        @Inject
        Sharing(Shared unused) {}
    }

    @com.google.inject.Singleton
    static final class Shared {}
}
