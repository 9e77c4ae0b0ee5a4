package io.jshmem.it.matrix.minimal;

import io.jshmem.it.matrix.minimal.MinimalTransport.RegionKey;
import io.jshmem.it.matrix.minimal.MinimalTransport.Target;
import io.jshmem.spi.spml.AtomicOp;
import io.jshmem.spi.spml.Channel;
import io.jshmem.spi.spml.CpuAtomics;
import io.jshmem.spi.spml.RemoteKey;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Has only the four required methods. Puts arrive late and newest first, so a missing fence or quiet shows. */
final class LaggingChannel implements Channel {
    private static final int LAG_MICROS = 100;
    private static final ScheduledExecutorService COURIER = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().factory());

    private final Deque<Runnable> held = new ArrayDeque<>();

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // a put that fails stays held, and fails the next quiet
    public synchronized void put(RemoteKey key, long offset, MemorySegment source) {
        MemorySegment copy = MemorySegment.ofArray(source.toArray(ValueLayout.JAVA_BYTE));
        if (held.isEmpty()) {
            COURIER.schedule(() -> quiet(), LAG_MICROS, TimeUnit.MICROSECONDS);
        }
        held.push(() -> {
            Target target = ((RegionKey) key).target();
            target.region().write(offset, copy);
            VarHandle.fullFence();
            target.owner().wake();
        });
    }

    @Override
    public void get(RemoteKey key, long offset, MemorySegment destination) {
        ((RegionKey) key).target().region().read(offset, destination);
    }

    @Override
    public long atomic(RemoteKey key, long offset, AtomicOp op, int width, long operand, long comparand) {
        Target target = ((RegionKey) key).target();
        long old = CpuAtomics.apply(target.region().slice(offset, width), 0, op, width, operand, comparand);
        target.owner().wake();
        return old;
    }

    @Override
    public synchronized void quiet() {
        held.forEach(Runnable::run);
        held.clear();
    }
}
