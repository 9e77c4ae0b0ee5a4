package io.jshmem.tck;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import io.jshmem.mca.Candidate;
import io.jshmem.mca.Framework;
import io.jshmem.mca.Mca;
import io.jshmem.mca.Setting;
import io.jshmem.spi.Component;
import io.jshmem.spi.ComponentModule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** The component under test, in one column of the matrix, and the rules that hold in every framework. */
record Subject<M extends ComponentModule>(Framework<M> framework, Component<M> component, Setup setup) {
    static final Rule FOUND =
            new Rule("ALL-1", "ServiceLoader finds it, with a legal name and this interface version.");
    static final Rule DOCUMENTED =
            new Rule("ALL-2", "Its reference.conf gives its priority, and a comment above each setting.");
    static final Rule STARTS = new Rule("ALL-3", "Its probe says usable, and its module starts on every PE.");
    static final Rule CLOSES = new Rule("ALL-4", "Its module closes on every PE.");

    /** The settings of this column, with no rival to the component. */
    Mca load() {
        Map<String, String> settings = new LinkedHashMap<>(setup.settings());
        settings.put(framework.name() + ".select", component.name());
        return Mca.load(settings);
    }

    Candidate<M> usableIn(Mca mca) {
        Candidate<M> candidate = mca.candidates(framework).getFirst();
        if (!candidate.probe().usable()) {
            fail("it is not usable here: " + candidate.probe().detail());
        }
        return candidate;
    }

    /** The tests that need no module. */
    Stream<DynamicTest> descriptorTests() {
        return Stream.of(FOUND.test(setup, this::isFound), DOCUMENTED.test(setup, this::isDocumented));
    }

    /** All tests, with PEs as threads. They share one job, which starts afresh after a failure. */
    Stream<DynamicTest> tests(List<Check<M>> checks, int[] nodes) {
        Cluster<M> cluster = new Cluster<>(this, nodes);
        return Stream.of(
                        descriptorTests(),
                        Stream.of(STARTS.test(setup, cluster::start)),
                        checks.stream().map(check -> check.rule().test(setup, () -> cluster.run(check.body()))),
                        Stream.of(CLOSES.test(setup, cluster::finish)))
                .flatMap(tests -> tests)
                .onClose(cluster::abandon);
    }

    private void isFound() {
        assertEquals(Component.INTERFACE_VERSION, component.interfaceVersion(), "interfaceVersion()");
        Mca mca = Mca.load(Map.of(framework.name() + ".select", ""));
        if (mca.candidates(framework).stream().noneMatch(found -> found.name().equals(component.name()))) {
            fail("list " + component.getClass().getName() + " in META-INF/services, in a file named after its"
                    + " component interface. Passed over: " + mca.passedOver(framework));
        }
    }

    private void isDocumented() {
        String prefix = framework.name() + "." + component.name() + ".";
        for (Setting setting : load().allSettings()) {
            if (!setting.key().startsWith(prefix)) {
                continue;
            }
            if (setting.description().isBlank()) {
                fail("no comment stands above jshmem." + setting.key());
            }
            if (!setting.source().contains("reference.conf") && setting.isDefault()) {
                fail("no reference.conf sets jshmem." + setting.key());
            }
        }
    }
}
