package io.jshmem.mca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.spi.ComponentException;
import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import io.jshmem.spi.memheap.Allocator;
import io.jshmem.spi.memheap.MemheapComponent;
import io.jshmem.spi.memheap.OffsetSpace;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.example.GuiceUsers;
import org.junit.jupiter.api.Test;

class WiringTest {
    private final Log log = new Log();
    private final Wiring wiring = new Wiring(Map.of(Log.class, () -> log, Runnable.class, () -> {
        throw new IllegalStateException("not started yet");
    }));

    /** A service. It is closeable, to show that services are left open. */
    static final class Log implements AutoCloseable {
        final List<String> closed = new ArrayList<>();

        @Override
        public void close() {
            closed.add("Log");
        }
    }

    abstract static class Logged implements Allocator {
        private final Log log;

        Logged(Log log) {
            this.log = log;
        }

        @Override
        public OffsetSpace manage(long byteSize) {
            throw new NoMemoryException("This module only logs");
        }

        @Override
        public void close() {
            log.closed.add(getClass().getSimpleName());
        }
    }

    @Singleton
    static final class Shared extends Logged {
        @Inject
        Shared(Log log) {
            super(log);
        }
    }

    static final class First extends Logged {
        final Shared shared;

        @Inject
        First(Log log, Shared shared) {
            super(log);
            this.shared = shared;
        }
    }

    static final class Stubborn extends Logged {
        final Shared shared;

        @Inject
        Stubborn(Log log, Shared shared) {
            super(log);
            this.shared = shared;
        }

        @Override
        public void close() {
            super.close();
            throw new IllegalStateException("still busy");
        }
    }

    static final class Failing extends Logged {
        @Inject
        Failing(Log log, Throwable failure, Shared unused) throws Throwable {
            super(log);
            throw failure;
        }
    }

    static final class Early extends Logged {
        @Inject
        Early(Log log, Runnable unused) {
            super(log);
        }
    }

    static final class Unmarked extends Logged {
        Unmarked(Log log) {
            super(log);
        }
    }

    private record Described(String name, int interfaceVersion, Class<? extends Allocator> moduleClass)
            implements MemheapComponent {
        @Override
        public Probe probe(Settings settings) {
            return Probe.usable("");
        }
    }

    private static Candidate<Allocator> candidate(Class<? extends Allocator> module) {
        String key = "memheap.test.priority";
        Settings settings = new MergedSettings(Map.of(key, Setting.ofDefault(key, "1", "", "")));
        return new Candidate<>(Framework.MEMHEAP, "test", new Described("test", 1, module), settings, false);
    }

    @Test
    void singletonsAreSharedWithinOnePeOnly() {
        First first = (First) wiring.build(candidate(First.class));
        assertThat(((Stubborn) wiring.build(candidate(Stubborn.class))).shared).isSameAs(first.shared);
        Wiring otherPe = new Wiring(Map.of(Log.class, Log::new));
        assertThat(((First) otherPe.build(candidate(First.class))).shared).isNotSameAs(first.shared);
    }

    @Test
    void guicesOwnAnnotationsAreRefusedWithTheRemedy() {
        assertThatThrownBy(() -> wiring.build(candidate(GuiceUsers.Injected.class)))
                .isInstanceOf(ComponentException.class)
                .hasMessageContainingAll("GuiceUsers$Injected", "Import jakarta.inject.Inject");
        assertThatThrownBy(() -> wiring.build(candidate(GuiceUsers.Sharing.class)))
                .isInstanceOf(ComponentException.class)
                .hasMessageContainingAll("GuiceUsers$Shared", "Import jakarta.inject.Singleton");
    }

    @Test
    void theProgramsOwnGuiceKeepsItsSettings() {
        assertThat(System.getProperty("guice_bytecode_gen_option")).isNull();
    }

    @Test
    void allIsClosedOnceInReverseOrderThoughOneThrows() {
        wiring.build(candidate(First.class));
        wiring.build(candidate(Stubborn.class));
        assertThatThrownBy(wiring::close).hasMessage("still busy");
        wiring.close();
        assertThat(log.closed).containsExactly("Stubborn", "First", "Shared");
    }

    @Test
    void aDiscardedModuleIsClosedAtOnceAndNotAgain() {
        Allocator module = wiring.build(candidate(First.class));
        wiring.discard(module);
        assertThat(log.closed).containsExactly("First");
        wiring.discard(module);
        wiring.close();
        assertThat(log.closed).containsExactly("First", "Shared");
    }

    @Test
    void aServiceIsAskedOnlyWhenInjected() {
        assertThatThrownBy(() -> wiring.build(candidate(Early.class)))
                .isInstanceOf(IllegalStateException.class)
                .hasMessage("not started yet");
    }

    @Test
    void aConstructorsFailureComesOutWithoutGuicesWrapping() {
        RuntimeException own = new NoMemoryException("full");
        assertThatThrownBy(() -> failWith(own)).isSameAs(own);
        assertThat(log.closed).containsExactly("Shared");
        for (Throwable other : List.of(new IOException("no device"), new UnsatisfiedLinkError("no symbol"))) {
            assertThatThrownBy(() -> failWith(other))
                    .isInstanceOf(ComponentException.class)
                    .hasMessage("Cannot build the memheap component test: " + other)
                    .hasCause(other);
        }
    }

    private void failWith(Throwable failure) {
        try (Wiring failing = new Wiring(Map.of(Log.class, () -> log, Throwable.class, () -> failure))) {
            failing.build(candidate(Failing.class));
        }
    }

    @Test
    void aModuleWithoutAnInjectableConstructorIsExplained() {
        assertThatThrownBy(() -> wiring.build(candidate(Unmarked.class)))
                .isInstanceOf(ComponentException.class)
                .hasMessageContainingAll("memheap component test", "No injectable constructor", "Unmarked");
    }
}
