package io.jshmem.runtime.bootstrap;

import io.jshmem.mca.Mca;
import io.jshmem.spi.bootstrap.BootstrapComponent;
import io.jshmem.tck.BootstrapSuite;
import java.util.List;
import java.util.Map;

class ThreadsKitTest extends BootstrapSuite {
    @Override
    protected BootstrapComponent component() {
        return new ThreadsComponent();
    }

    @Override
    protected List<Integer> peCounts() {
        return List.of(1, 5);
    }

    @Override
    protected void launch(int pes, Runnable pe) {
        // The others would be interrupted if they took longer than this to hear of a failure.
        var settings = Mca.load(Map.of("runtime.grace-period", "30s")).settings();
        var _ = new ThreadJob(pes, settings).run(pe::run);
    }
}
