package io.jshmem.it.matrix;

import io.jshmem.Shmem;

/** A PE and its neighbours. In most cases each PE writes to {@code next}, and so is written to by {@code previous}. */
record Ring(int me, int size, int next, int previous) {
    static Ring of(Shmem shmem) {
        int me = shmem.myPe();
        int size = shmem.nPes();
        return new Ring(me, size, (me + 1) % size, (me + size - 1) % size);
    }
}
