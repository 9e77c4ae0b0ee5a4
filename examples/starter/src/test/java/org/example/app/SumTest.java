package org.example.app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jshmem.Shmem;
import io.jshmem.junit.ShmemTest;

class SumTest {
    @ShmemTest(pes = {1, 2, 4})
    void everyPeSeesTheTotal(Shmem shmem) {
        int n = shmem.nPes();
        assertEquals(n * (n + 1) / 2, Sum.total(shmem));
    }
}
