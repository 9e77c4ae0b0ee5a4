package org.example.app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jshmem.Shmem;
import io.jshmem.junit.ShmemTest;

class LibrariesTest {
    @ShmemTest
    void eachSideHasItsOwn(Shmem shmem) {
        assertEquals("sum 3, listeners 1, newer Guava false", Libraries.describe(shmem));
    }
}
