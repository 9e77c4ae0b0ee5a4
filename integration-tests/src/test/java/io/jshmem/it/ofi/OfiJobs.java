package io.jshmem.it.ofi;

import io.jshmem.it.matrix.Column;
import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Jobs on libfabric over TCP, each in namespaces of its own. {@code -Dofi.library=PATH} puts them on another build. */
final class OfiJobs {
    static final String LIBRARY = System.getProperty("ofi.library", "libfabric.so.1");

    private static final Duration DEADLINE = Duration.ofSeconds(90);
    private static final List<String> OPTIONS = List.of("--mca", "spml.ofi.library", LIBRARY, "-J", Checkout.QUICK_JIT);

    private OfiJobs() {}

    /** Every peer over loopback. */
    static Column onLoopback(Column column) {
        return column.set("spml.ofi.library", LIBRARY)
                .under(loopback())
                .set("spml", "ofi")
                .routes("ofi");
    }

    /** Naming a provider is enough to put it before UCX. */
    static Column onTwoHosts(int pes) {
        return Column.launchedBy(pes, twoHosts(pes))
                .set("spml.ofi.library", LIBRARY)
                .set("spml.ofi.provider", "tcp");
    }

    static Command runOnLoopback(int pes, Class<?> main, String... options) {
        return Command.of(loopback(), Jshmem.script(), "run", "-n", pes, "--mca", "spml", "ofi", OPTIONS)
                .with(List.of(options), "-cp", Jshmem.classPath(), main.getName())
                .within(DEADLINE);
    }

    static Command runOnTwoHosts(int pes, Class<?> main, String... options) {
        List<String> all = Stream.of(OPTIONS, List.of("--mca", "spml", "sm,ofi"), List.of(options))
                .flatMap(List::stream)
                .toList();
        return Command.of(twoHosts(pes), Jshmem.exec(main, all)).within(DEADLINE);
    }

    static String loopback() {
        Needs.file("/usr/include/rdma/fabric.h", "libfabric-dev");
        Needs.namespaces();
        return Checkout.tool("loopback-only");
    }

    private static List<Object> twoHosts(int pes) {
        loopback();
        Needs.program("mpirun", "openmpi-bin");
        return List.of(Checkout.tool("two-hosts"), "-n", pes);
    }
}
