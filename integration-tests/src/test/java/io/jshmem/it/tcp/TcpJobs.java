package io.jshmem.it.tcp;

import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.time.Duration;
import java.util.List;

/** Jobs on tcp, each in namespaces of its own. */
final class TcpJobs {
    private TcpJobs() {}

    static String loopback() {
        Needs.namespaces();
        return Checkout.tool("loopback-only");
    }

    static List<Object> twoHosts(int pes) {
        Needs.namespaces();
        Needs.program("mpirun", "openmpi-bin");
        return List.of(Checkout.tool("two-hosts"), "-n", pes);
    }

    /** One PE on each host, which first runs the shell commands {@code prepare}, with its host's number in {@code $n}. */
    static Command onTwoHosts(String prepare, Class<?> main, Object... options) {
        String script = "n=$((OMPI_COMM_WORLD_RANK + 1)); " + prepare + "; exec \"$@\"";
        return Command.of(twoHosts(2), "sh", "-ec", script, "sh")
                .with(Jshmem.exec(main, options))
                .within(Duration.ofSeconds(90));
    }
}
