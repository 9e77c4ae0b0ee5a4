package io.jshmem.it.matrix.simulated;

import io.jshmem.Program;
import io.jshmem.Shmem;
import io.jshmem.it.matrix.CaseRunner;
import io.jshmem.testing.Checkout;
import java.nio.file.Path;

/** Runs a column's job as threads of this JVM that claim to be on several nodes. */
public final class SimulatedCluster {
    private SimulatedCluster() {}

    /** The class path entry that declares the bootstrap {@code simulated} and the transport {@code minimal}. */
    public static Path components() {
        return Checkout.root().resolve("integration-tests/src/test/resources/simulated");
    }

    /** Takes the scoreboard's folder and the number of PEs. */
    public static void main(String[] args) throws ReflectiveOperationException {
        Program program = new CaseRunner(args[0]);
        int pes = Integer.parseInt(args[1]);
        for (int pe = 0; pe < pes; pe++) {
            Shmem.Builder builder = Shmem.builder()
                    .set("bootstrap", "simulated")
                    .set("bootstrap.simulated.size", args[1])
                    .set("bootstrap.simulated.rank", Integer.toString(pe));
            Thread.ofPlatform()
                    .uncaughtExceptionHandler((_, failure) -> SimulatedBootstrap.endJob(failure))
                    .start(() -> builder.run(program));
        }
    }
}
