package io.jshmem.tck;

import io.jshmem.mca.Framework;
import io.jshmem.spi.bootstrap.BootstrapComponent;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * The rules for a way to join a job. Start the suite itself with your launcher, so that each process runs it as one PE,
 * and let {@link #peCounts()} give the launcher's number. Each run of the matrix joins one job.
 */
public abstract class BootstrapSuite extends ComponentSuite {
    /** For a test class. */
    protected BootstrapSuite() {}

    /** The component to test. */
    protected abstract BootstrapComponent component();

    /** The size that the bootstrap must report: by default 1. */
    @Override
    protected List<Integer> peCounts() {
        return List.of(1);
    }

    /**
     * Runs {@code pe} once for each PE of this process, in a job of {@code pes}, and returns when all have ended. By
     * default this process is one PE. Override it for a bootstrap whose PEs are threads.
     */
    protected void launch(int pes, Runnable pe) {
        pe.run();
    }

    @Override
    final Stream<DynamicTest> tests(Setup setup) {
        return new BootstrapRun(new Subject<>(Framework.BOOTSTRAP, component(), setup), pe -> launch(setup.pes(), pe))
                .tests();
    }
}
