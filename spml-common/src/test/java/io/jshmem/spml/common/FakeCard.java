package io.jshmem.spml.common;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.jshmem.os.Unchecked;
import io.jshmem.spi.Job;
import io.jshmem.spi.NoMemoryException;
import io.jshmem.spi.Waiter;
import io.jshmem.spi.spml.CpuAtomics;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * A card that reaches only its own PE, and is as lax as a real one may be. It acknowledges a put while the data is still
 * in its buffers, its flush is local, and an atomic overtakes. Only a read pushes the buffers out.
 */
final class FakeCard extends DrivenTransport {
    static final long MOST_PINNED_BYTES = 8 << 20;

    FakeCard() {
        super(new Engine("fake", "the fake card", new Alone(), new Alone()), _ -> new Library());
        connect(_ -> new byte[0]);
    }

    @Override
    public boolean coherentWithCpu() {
        return true;
    }

    private static final class Library implements Driver, PeerWire {
        private final List<Runnable> buffered = new ArrayList<>();

        @Override
        public boolean start(Transfer transfer) {
            MemorySegment local = Unchecked.MEMORY.asSlice(transfer.address, transfer.length);
            MemorySegment remote = Unchecked.MEMORY.asSlice(transfer.remoteAddress, transfer.length);
            if (transfer.kind == Transfer.Kind.PUT) {
                MemorySegment data = MemorySegment.ofArray(local.toArray(JAVA_BYTE));
                buffered.add(() -> remote.copyFrom(data));
            } else if (transfer.kind == Transfer.Kind.POST) {
                var _ = CpuAtomics.apply(remote, 0, transfer.op, Long.BYTES, local.get(JAVA_LONG, 0), 0);
            } else if (transfer.kind == Transfer.Kind.GET) {
                buffered.forEach(Runnable::run);
                buffered.clear();
                local.copyFrom(remote);
            }
            return false;
        }

        @Override
        public boolean hasEnded(Transfer transfer) {
            return true;
        }

        @Override
        public boolean keepsOrder(Transfer transfer) {
            return true;
        }

        @Override
        public boolean mayLandLate(Transfer write) {
            return write.kind == Transfer.Kind.PUT;
        }

        @Override
        public Pinned pin(MemorySegment memory, boolean writable, boolean heap) {
            if (memory.byteSize() > MOST_PINNED_BYTES) {
                throw new NoMemoryException("too much to pin");
            }
            return new NoPin(0);
        }

        @Override
        public long importKey(byte[] remoteKey) {
            return 0;
        }

        @Override
        public void releaseKey(long key) {}

        @Override
        public byte[] address() {
            return new byte[0];
        }

        @Override
        public PeerWire connect(int pe, byte[] address) {
            return this;
        }

        @Override
        public boolean poll() {
            return false;
        }

        @Override
        public ProgressTask.Outcome arm() {
            return ProgressTask.Outcome.IDLE;
        }

        @Override
        public int descriptor() {
            return -1;
        }

        @Override
        public boolean usesCard() {
            return true;
        }

        @Override
        public void stop() {}
    }

    private record NoPin(long handle) implements Pinned {
        @Override
        public byte[] remoteKey() {
            return new byte[0];
        }

        @Override
        public void close() {}
    }

    /** Its waits leave all progress to the transport's thread. */
    private static final class Alone implements Job, Waiter {
        @Override
        public int myPe() {
            return 0;
        }

        @Override
        public int nPes() {
            return 1;
        }

        @Override
        public int nodeOf(int pe) {
            return 0;
        }

        @Override
        public long id() {
            return 1;
        }

        @Override
        public void until(BooleanSupplier done, String what) {
            long start = System.nanoTime();
            while (!done.getAsBoolean()) {
                assertThat(Duration.ofNanos(System.nanoTime() - start)).as(what).isLessThan(Duration.ofSeconds(30));
                LockSupport.parkNanos(100_000);
            }
        }

        @Override
        public void wake() {}

        @Override
        public void peerLost(int pe, String reason) {
            throw new AssertionError(reason);
        }
    }
}
