package io.jshmem.smsc.cma;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jshmem.mca.Mca;
import io.jshmem.spi.AccessRefusedException;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.Job;
import io.jshmem.spi.PeerLostException;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Region;
import io.jshmem.spi.Settings;
import io.jshmem.spi.SetupException;
import io.jshmem.spi.smsc.SingleCopy.PeerMemory;
import io.jshmem.testing.Seccomp;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CmaTest {
    private static final Settings SETTINGS = Mca.load(Map.of()).settings();

    private final Cma cma = new Cma(SETTINGS, new OneNode(0, 2, 1));

    private record OneNode(int myPe, int nPes, long id) implements Job {
        @Override
        public int nodeOf(int pe) {
            return 0;
        }
    }

    @BeforeEach
    void needsCma() {
        Seccomp.needsCma();
    }

    private PeerMemory open(MemorySegment memory) {
        cma.connect(_ -> cma.address());
        return cma.endpoint(1)
                .unpackKey(
                        cma.register(Region.ofWindow(0, List.of(memory), true)).packKey());
    }

    @Test
    void epermGivesTheReasonInTheProbeAndInConnect() {
        Probe probe = Seccomp.withoutCma(() -> new CmaComponent().probe(SETTINGS));
        assertThat(probe.usable()).isFalse();
        assertThat(probe.detail()).contains("process_vm_readv", "EPERM", "seccomp");
        assertThatThrownBy(() -> Seccomp.withoutCma(() -> open(MemorySegment.NULL)))
                .isInstanceOf(ComponentException.class)
                .hasMessageContaining("process_vm_readv on PE 1 is refused with EPERM");
    }

    @Test
    void aProcessThatMerelyHasThePeersNumberIsNotTakenForIt() {
        Beacon other = new Beacon(Beacon.OWN.pid(), Beacon.OWN.address(), Beacon.OWN.nonce() + 1);
        assertThatThrownBy(() -> cma.connect(_ -> other.pack())).hasMessageContaining("PID namespace");
    }

    @Test
    void aPeerThatHasEndedIsLost() throws Exception {
        Process ended = new ProcessBuilder("true").start();
        ended.waitFor();
        MemorySegment word = Arena.ofAuto().allocate(8);
        byte[] key = CmaMemory.pack(Region.ofWindow(0, List.of(word), true));
        assertThatThrownBy(() -> new CmaMemory(5, (int) ended.pid(), key, new LongAdder()).copyFrom(0, word))
                .isInstanceOfSatisfying(
                        PeerLostException.class, e -> assertThat(e.pe()).isEqualTo(5));
    }

    @Test
    void aBufferThatMayNotBeUsedNeverReachesTheKernel() {
        MemorySegment region = Arena.ofAuto().allocateFrom(JAVA_LONG, 7);
        MemorySegment buffer = Arena.ofAuto().allocate(JAVA_LONG);
        PeerMemory memory = open(region);
        MemorySegment freed;
        try (Arena arena = Arena.ofConfined()) {
            freed = arena.allocate(JAVA_LONG);
        }
        assertThatThrownBy(() -> memory.copyFrom(0, freed)).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> memory.copyFrom(0, buffer.asReadOnly())).isInstanceOf(IllegalArgumentException.class);
        memory.close();
        assertThatThrownBy(() -> memory.copyTo(0, buffer)).isInstanceOf(AccessRefusedException.class);
        assertThat(buffer.get(JAVA_LONG, 0)).isZero();
        assertThat(region.get(JAVA_LONG, 0)).isEqualTo(7);
    }

    @Test
    void aBadTracerIsNamed() {
        Settings settings = Mca.load(Map.of("smsc.cma.ptracer", "all")).settings();
        assertThatThrownBy(() -> new Cma(settings, new OneNode(0, 1, 1)))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("parent, any or none");
    }
}
