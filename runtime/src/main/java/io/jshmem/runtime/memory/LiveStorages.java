package io.jshmem.runtime.memory;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The storages that shutdown must end. Each knows its position, so neither adding nor removing hashes or locks. */
final class LiveStorages {
    private final List<Storage> storages = new ArrayList<>();

    void add(Storage storage) {
        storage.position = storages.size();
        storages.add(storage);
    }

    void remove(Storage storage) {
        Storage last = storages.removeLast();
        if (!last.equals(storage)) {
            last.position = storage.position;
            storages.set(last.position, last);
        }
    }

    /** A failing PE asks while another of its threads may allocate; one missed then dies with its segment. */
    List<Storage> all() {
        return Arrays.stream(storages.toArray())
                .filter(Objects::nonNull)
                .map(Storage.class::cast)
                .toList();
    }
}
