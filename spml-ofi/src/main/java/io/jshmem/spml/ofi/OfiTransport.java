package io.jshmem.spml.ofi;

import io.jshmem.spi.Job;
import io.jshmem.spi.Settings;
import io.jshmem.spi.Waiter;
import io.jshmem.spml.common.DrivenTransport;
import io.jshmem.spml.common.Engine;
import jakarta.inject.Inject;

/** One-sided operations and parcels through one reliable endpoint of libfabric. */
final class OfiTransport extends DrivenTransport {
    @Inject
    OfiTransport(Settings settings, Job job, Waiter waiter) {
        super(
                new Engine("ofi", "libfabric", job, waiter),
                engine -> new OfiDriver(engine, OfiSettings.from(settings), job));
    }

    @Override
    public boolean coherentWithCpu() {
        return true;
    }
}
