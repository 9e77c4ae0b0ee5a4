package io.jshmem.spml.ucx;

import io.jshmem.spi.Job;
import io.jshmem.spi.Settings;
import io.jshmem.spi.Waiter;
import io.jshmem.spml.common.DrivenTransport;
import io.jshmem.spml.common.Engine;
import jakarta.inject.Inject;

/** One-sided operations and parcels through one UCP worker. */
final class UcxTransport extends DrivenTransport {
    private final boolean coherent;

    @Inject
    UcxTransport(UcxContext context, Settings settings, Job job, Waiter waiter) {
        super(new Engine("ucx", "UCX", job, waiter), engine -> new UcxWorker(engine, context, settings, job.myPe()));
        coherent = context.usesCpuAtomics();
    }

    @Override
    public boolean coherentWithCpu() {
        return coherent;
    }
}
