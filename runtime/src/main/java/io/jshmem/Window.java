package io.jshmem;

import io.jshmem.memheap.SegmentTable;
import io.jshmem.runtime.memory.Element;
import io.jshmem.runtime.memory.Memory;
import io.jshmem.runtime.memory.Storage;
import io.jshmem.runtime.rma.Confinement;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;

/**
 * Memory that the program already owns, opened to its peers where it lies. Each PE's parts read as one range, whose
 * length may differ from PE to PE. A typed view needs every part aligned and a whole number of elements long, or it throws
 * IllegalArgumentException.
 *
 * @see Shmem#expose
 */
public final class Window {
    private final Storage storage;

    Window(Memory memory, Access access, MemorySegment[] parts) {
        storage = memory.windows()
                .expose(
                        () -> "expose(" + access + ")",
                        () -> checked(memory, access, parts),
                        access == Access.READ_WRITE);
    }

    /** The window as bytes. */
    public SymmetricBytes bytes() {
        return LocalArrays.bytes(shape(Element.BYTE));
    }

    /** The window as shorts. */
    public SymmetricShorts shorts() {
        return LocalArrays.shorts(shape(Element.SHORT));
    }

    /** The window as ints. */
    public SymmetricInts ints() {
        return LocalArrays.ints(shape(Element.INT));
    }

    /** The window as longs. */
    public SymmetricLongs longs() {
        return LocalArrays.longs(shape(Element.LONG));
    }

    /** The window as floats. */
    public SymmetricFloats floats() {
        return LocalArrays.floats(shape(Element.FLOAT));
    }

    /** The window as doubles. */
    public SymmetricDoubles doubles() {
        return LocalArrays.doubles(shape(Element.DOUBLE));
    }

    /** Collective. Completes all operations, ends every view, and lets the parts' arenas be closed again. */
    public void free() {
        storage.memory().free(() -> "free() of window #" + storage.id(), storage::requireLive, storage);
    }

    private Shape shape(Element type) {
        storage.requireLive();
        Shape.requireGrain(
                storage, storage.memory().job().myPe(), storage.segment().grain(), type);
        return Shape.whole(storage, type, type.width());
    }

    private static List<MemorySegment> checked(Memory memory, Access access, MemorySegment[] given) {
        Objects.requireNonNull(access, "access");
        List<MemorySegment> parts = List.of(given);
        for (int i = 0; i < parts.size(); i++) {
            MemorySegment part = parts.get(i);
            String problem = "";
            if (!part.isNative()) {
                problem = "is on the Java heap, where it may move; use Arena.ofShared() or a direct buffer";
            } else if (Confinement.isConfined(part)) {
                problem = "is confined to one thread; allocate it from Arena.ofShared()";
            } else if (part.isReadOnly() && access == Access.READ_WRITE) {
                problem = "is read-only; expose it with READ_ONLY";
            } else if (part.byteSize() > 0 && memory.table().kindOf(part.address()) == SegmentTable.Kind.USER_HEAP) {
                problem = "is in the symmetric heap, which peers reach already; use its array";
            }
            if (!problem.isEmpty()) {
                throw new IllegalArgumentException(
                        "PE " + memory.job().myPe() + ": cannot expose part " + i + ": it " + problem);
            }
        }
        return parts;
    }
}
