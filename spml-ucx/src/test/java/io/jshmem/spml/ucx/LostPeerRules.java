package io.jshmem.spml.ucx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.mca.Mca;
import io.jshmem.spi.Job;
import io.jshmem.spi.PeerLostException;
import io.jshmem.spi.Region;
import io.jshmem.spi.Registration;
import io.jshmem.spi.Settings;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.RemoteKey;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** In a job the launcher tells of a dead peer first. Here there is none, and only the progress threads drive UCX. */
class LostPeerRules {
    private final Settings settings = Mca.load(Map.of("spml.ucx.library", System.getProperty("ucx.library")))
            .settings();

    @Test
    void aBrokenConnectionEndsTheWaitAndNamesThePeer() {
        try (Arena arena = Arena.ofShared();
                UcxContext ours = new UcxContext(settings, new OneOfTwo(0));
                UcxContext theirs = new UcxContext(settings, new OneOfTwo(1));
                UcxTransport survivor = new UcxTransport(ours, settings, new OneOfTwo(0), new Sleeper());
                UcxTransport victim = new UcxTransport(theirs, settings, new OneOfTwo(1), new Sleeper());
                Registration window = victim.register(Region.ofWindow(0, List.of(arena.allocateFrom("alive")), true))) {
            byte[] address = victim.address();
            survivor.connect(_ -> address);
            RemoteKey key = survivor.unpackKey(1, window.packKey());
            Channel channel = survivor.openChannel();
            MemorySegment seen = arena.allocate(6);
            channel.get(key, 0, seen);
            assertThat(seen.getString(0)).isEqualTo("alive");

            victim.stopServing();

            assertThatThrownBy(() -> channel.get(key, 0, seen))
                    .isInstanceOfSatisfying(
                            PeerLostException.class,
                            lost -> assertThat(lost.pe()).isOne())
                    .hasMessageContaining("UCX lost the connection");
            assertThatThrownBy(() -> channel.put(key, 0, seen)).isInstanceOf(PeerLostException.class);
        }
    }

    private record OneOfTwo(int myPe) implements Job {
        @Override
        public int nPes() {
            return 2;
        }

        @Override
        public int nodeOf(int pe) {
            return pe;
        }

        @Override
        public long id() {
            return 1;
        }
    }

    private static final class Sleeper implements Waiter {
        private volatile PeerLostException lost;

        @Override
        public void until(BooleanSupplier done, String what) {
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
            while (!done.getAsBoolean()) {
                if (lost != null) {
                    throw lost;
                }
                assertThat(System.nanoTime() - deadline).as(what).isNegative();
                LockSupport.parkNanos(1_000_000);
            }
        }

        @Override
        public void wake() {}

        @Override
        public void peerLost(int pe, String reason) {
            lost = new PeerLostException(pe, reason);
        }
    }
}
