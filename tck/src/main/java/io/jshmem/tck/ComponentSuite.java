package io.jshmem.tck;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * What the five suites share. Extend the suite of your framework in a test class, and say which component it tests. The
 * kit finds, probes and builds that component as a job does, so one that is not usable here fails.
 */
public abstract class ComponentSuite {
    ComponentSuite() {}

    /** The settings to run the rules under, a map for each run. By default there is one run, with the defaults. */
    protected List<Map<String, String>> settings() {
        return List.of(Map.of());
    }

    /** The sizes of the jobs to run the rules in. */
    protected List<Integer> peCounts() {
        return List.of(2);
    }

    /** How long one rule may take. */
    protected Duration deadline() {
        return Duration.ofSeconds(60);
    }

    /** A test for each rule, under each of the settings, in a job of each size. */
    @TestFactory
    public final Stream<DynamicNode> rules() {
        List<Map<String, String>> runs = settings();
        List<Integer> counts = peCounts();
        if (runs.isEmpty() || counts.isEmpty() || counts.stream().anyMatch(count -> count < 1)) {
            throw new IllegalArgumentException("settings() needs at least one map, which may be empty, and peCounts()"
                    + " at least one number, each from 1 up. They are " + runs + " and " + counts + ".");
        }
        return runs.stream()
                .flatMap(run -> counts.stream().map(count -> new Setup(run, count, deadline())))
                .map(setup -> DynamicContainer.dynamicContainer(setup.toString(), tests(setup)));
    }

    abstract Stream<DynamicTest> tests(Setup setup);
}
