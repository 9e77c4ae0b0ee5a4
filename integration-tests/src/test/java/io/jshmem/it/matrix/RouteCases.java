package io.jshmem.it.matrix;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.jshmem.Shmem;
import io.jshmem.SymmetricLongs;

/** Shows that a column runs on the transports that it means to: see {@link Column#routes}. */
final class RouteCases {
    private RouteCases() {}

    static void peersAreReachedThroughTheExpectedTransports(Shmem shmem) {
        int nodes = Integer.getInteger("routes.nodes");
        SymmetricLongs array = shmem.allocateLongs(1);
        for (int pe = 0; pe < shmem.nPes(); pe++) {
            boolean neighbour = pe * nodes / shmem.nPes() == shmem.myPe() * nodes / shmem.nPes();
            String expected = System.getProperty(neighbour ? "routes.within" : "routes.between");
            if (pe != shmem.myPe()) {
                assertEquals(expected, shmem.transportTo(pe), "the transport to PE " + pe);
            }
            if (expected.equals("sm")) {
                assertEquals(Long.BYTES, array.on(pe).mapped().orElseThrow().byteSize());
                assertNotEquals(-1, shmem.world().translate(pe, shmem.shared()));
            } else if (!neighbour) {
                assertFalse(array.on(pe).mapped().isPresent(), "PE " + pe + " is mapped");
            }
        }
        array.free();
    }
}
