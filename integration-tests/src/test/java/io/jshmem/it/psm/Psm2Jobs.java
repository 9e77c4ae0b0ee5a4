package io.jshmem.it.psm;

import io.jshmem.testing.Checkout;
import io.jshmem.testing.Needs;

/** What the tests of psm need of the machine. */
final class Psm2Jobs {
    private Psm2Jobs() {}

    /** The script under which libpsm2 runs without a card. Skips the test if it cannot. */
    static String withPsm2() {
        Needs.file("/usr/include/psm2.h", "libpsm2-dev");
        Needs.namespaces();
        return Checkout.tool("with-psm2");
    }
}
