package io.jshmem.runtime.memory;

import io.jshmem.HeapExhaustedException;
import io.jshmem.memheap.Segment;
import io.jshmem.runtime.progress.ComponentErrors;
import io.jshmem.runtime.team.Signature;
import io.jshmem.runtime.team.TeamState;
import io.jshmem.spi.ComponentException;
import io.jshmem.spi.NoMemoryException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Supplier;

/** Opens the program's own memory to its peers, and closes it again. */
public final class Windows {
    private final Memory memory;
    private final TeamState world;
    private final Quarantine quarantine;

    Windows(Memory memory, TeamState world, Quarantine quarantine) {
        this.quarantine = quarantine;
        this.memory = memory;
        this.world = world;
    }

    /** Collective. {@code checkedParts} throws if this PE's parts cannot be exposed. */
    public Storage expose(Supplier<String> call, Supplier<List<MemorySegment>> checkedParts, boolean writable) {
        try (var _ = world.begin(call)) {
            List<MemorySegment> parts = world.voting().checked(checkedParts);
            ArenaPin pin = world.voting().checked(() -> new ArenaPin(parts));
            try {
                memory.streams().defaultStream().quietBeforeRelease();
                world.voting().agree(Signature.of("expose", writable ? 1 : 0, 0, 0));
                return memory.keep(new Storage(memory, memory.nextId(), addSegment(parts, writable), pin));
            } catch (RuntimeException e) {
                pin.close();
                throw e;
            }
        }
    }

    /** Single copy has no check at the target, so the owner keeps its memory until no peer can reach it. */
    void withdraw(Storage window) {
        quarantine.isolate(window.calls);
        window.segment().dropKeys();
        world.voting().sync();
        memory.table().remove(window.segment());
        window.unpin();
    }

    private Segment addSegment(List<MemorySegment> parts, boolean writable) {
        try {
            Segment segment = memory.table().addWindow(parts, writable, world.voting());
            if (segment.isUnregistered()) {
                memory.streams().batches().expectRequests();
            }
            return segment;
        } catch (NoMemoryException e) {
            throw new HeapExhaustedException(
                    "PE " + memory.job().myPe() + ": cannot expose the window: " + e.getMessage());
        } catch (ComponentException e) {
            throw ComponentErrors.translate(memory.health(), e);
        }
    }
}
