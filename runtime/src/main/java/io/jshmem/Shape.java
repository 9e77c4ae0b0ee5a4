package io.jshmem;

import io.jshmem.runtime.memory.Element;
import io.jshmem.runtime.memory.Storage;

/**
 * Which part of a storage an array is.
 *
 * @param offset in bytes, from the start of the storage's segment
 * @param alignment as asked for, which a resize keeps
 */
record Shape(Storage storage, Element type, long offset, long length, boolean isSlice, long alignment) {
    static Shape whole(Storage storage, Element type, long alignment) {
        return new Shape(storage, type, storage.offset(), storage.byteSize() / type.width(), false, alignment);
    }

    /** Whether the local elements stay safe to touch by address for as long as the storage is reachable. */
    boolean hasAddress() {
        return storage.segment().ownAddress() >= 0;
    }

    boolean isInOnePiece() {
        return storage.region().parts().size() <= 1;
    }

    static void requireGrain(Storage window, int owner, int grain, Element type) {
        if (grain < type.width()) {
            throw new IllegalArgumentException("PE " + window.memory().job().myPe() + ": window #" + window.id()
                    + " cannot be read as " + type.plural() + ": on PE " + owner + " a part's address or length is no"
                    + " multiple of " + type.width() + " bytes. Use bytes(), or align the parts.");
        }
    }
}
