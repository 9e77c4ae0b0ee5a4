package io.jshmem.it.ucx;

import io.jshmem.it.matrix.Column;
import io.jshmem.it.support.Jshmem;
import io.jshmem.testing.Checkout;
import io.jshmem.testing.Command;
import io.jshmem.testing.Needs;
import java.time.Duration;
import java.util.List;

/** Jobs on UCX, each in namespaces of its own. {@code -Ducx.library=PATH} puts them on another build. */
final class UcxJobs {
    static final String LIBRARY = System.getProperty("ucx.library", "libucp.so.0");

    private static final Duration DEADLINE = Duration.ofSeconds(90);
    private static final List<String> OPTIONS = List.of("--mca", "spml.ucx.library", LIBRARY, "-J", Checkout.QUICK_JIT);

    private UcxJobs() {}

    /** Every peer over TCP on loopback. */
    static Column onLoopback(Column column) {
        return withUcx(column).under(loopback()).set("spml", "ucx").routes("ucx");
    }

    static Column withUcx(Column column) {
        return column.set("spml.ucx.library", LIBRARY).set("spml", "sm,ucx");
    }

    static Command runOnLoopback(int pes, Class<?> main, String... environment) {
        return Command.of(loopback(), "env", List.of(environment), Jshmem.script(), "run", "-n", pes)
                .with("--mca", "spml", "ucx", OPTIONS, "-cp", Jshmem.classPath(), main.getName())
                .within(DEADLINE);
    }

    static Command runOnTwoHosts(int pes, Class<?> main) {
        return Command.of(twoHosts(pes), Jshmem.exec(main, OPTIONS, "--mca", "spml", "sm,ucx"))
                .within(DEADLINE);
    }

    static String loopback() {
        Needs.that(
                !LIBRARY.equals("libucp.so.0")
                        || Command.of("/sbin/ldconfig", "-p").run().out().contains(LIBRARY),
                "libucp.so.0 (package libucx0)");
        Needs.namespaces();
        return Checkout.tool("loopback-only");
    }

    static List<Object> twoHosts(int pes) {
        loopback();
        Needs.program("mpirun", "openmpi-bin");
        return List.of(Checkout.tool("two-hosts"), "-n", pes);
    }
}
