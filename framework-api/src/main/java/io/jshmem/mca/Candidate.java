package io.jshmem.mca;

import io.jshmem.spi.Component;
import io.jshmem.spi.ComponentModule;
import io.jshmem.spi.Probe;
import io.jshmem.spi.Settings;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A component that the settings admit. {@link Wiring} builds its module.
 *
 * @param <M> the running thing that it describes
 */
public final class Candidate<M extends ComponentModule> {
    private final Framework<M> framework;
    private final String name;
    private final Component<M> component;
    private final Settings settings;
    private final int priority;
    private final boolean requested;
    private @Nullable Probe probe;

    Candidate(Framework<M> framework, String name, Component<M> component, Settings settings, boolean requested) {
        this.framework = framework;
        this.name = name;
        this.component = component;
        this.settings = settings;
        this.priority = settings.getInt(framework.priorityKey(name), Integer.MIN_VALUE, Integer.MAX_VALUE);
        this.requested = requested;
    }

    /** The name in settings. */
    public String name() {
        return name;
    }

    /** The higher, the more it is preferred. */
    public int priority() {
        return priority;
    }

    /** Whether an include list names it, so that its failure is the user's business. */
    public boolean requested() {
        return requested;
    }

    /** Whether it can work here. The component is asked once, and whatever it throws becomes the reason. */
    public synchronized Probe probe() {
        if (probe == null) {
            probe = ask();
        }
        return probe;
    }

    private Probe ask() {
        try {
            Probe answer = Objects.requireNonNull(component.probe(settings), "probe() returned null");
            if (answer.usable()) {
                // Loads the classes that the module's constructor names, so that a missing jar shows before it is
                // built.
                var _ = moduleClass().getDeclaredConstructors();
            }
            return answer;
        } catch (Exception | LinkageError | AssertionError e) {
            return Probe.unusable(FailureReason.describe(e));
        }
    }

    Class<? extends M> moduleClass() {
        return Objects.requireNonNull(component.moduleClass(), "moduleClass() returned null");
    }

    @Override
    public String toString() {
        return framework + " component " + name;
    }
}
