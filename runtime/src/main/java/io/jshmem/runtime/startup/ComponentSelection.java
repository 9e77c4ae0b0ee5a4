package io.jshmem.runtime.startup;

import io.jshmem.ShmemException;
import io.jshmem.mca.Candidate;
import io.jshmem.mca.Framework;
import io.jshmem.mca.Mca;
import io.jshmem.mca.Wiring;
import io.jshmem.spi.ComponentModule;
import io.jshmem.spi.PeerLostException;
import io.jshmem.spi.SetupException;
import io.jshmem.spi.bootstrap.Bootstrap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Opens components on all PEs together, so that one usable on only some is dropped by all, with its reason kept. */
final class ComponentSelection {
    private static final int REQUESTED = 1;

    private final Mca mca;
    private final Wiring wiring;
    private final Bootstrap bootstrap;
    private final StartUpVoting voting;
    private final Map<String, ComponentModule> inUse = new LinkedHashMap<>();
    private final Map<String, String> reasons = new LinkedHashMap<>();
    private int attempts;

    ComponentSelection(Mca mca, Wiring wiring, Bootstrap bootstrap, StartUpVoting voting) {
        this.mca = mca;
        this.wiring = wiring;
        this.bootstrap = bootstrap;
        this.voting = voting;
        inUse.put(Framework.BOOTSTRAP.name(), bootstrap);
    }

    /** The highest bootstrap whose launcher started this process. There is nobody to agree with yet. */
    static Bootstrap join(Mca mca, Wiring wiring) {
        Map<String, String> reasons = new LinkedHashMap<>();
        for (Candidate<Bootstrap> candidate : mca.candidates(Framework.BOOTSTRAP)) {
            if (candidate.probe().usable()) {
                return wiring.build(candidate);
            }
            reasons.put(candidate.name(), candidate.probe().detail());
        }
        reasons.putAll(mca.passedOver(Framework.BOOTSTRAP));
        throw new SetupException(list("This process cannot join a job: no bootstrap component is usable.", reasons));
    }

    /** The first of {@code roster}'s order that opens on all PEs. */
    <M extends ComponentModule> Optional<Map.Entry<String, M>> first(Framework<M> framework, Roster roster) {
        for (String name : roster.order(framework)) {
            Optional<M> module = open(framework, name);
            if (module.isPresent()) {
                return Optional.of(Map.entry(name, module.get()));
            }
        }
        return Optional.empty();
    }

    /** Probes, builds and connects a component on all PEs, or on none. */
    <M extends ComponentModule> Optional<M> open(Framework<M> framework, String name) {
        Candidate<M> candidate = mca.candidates(framework).stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElse(null);
        int flags = candidate != null && candidate.requested() ? REQUESTED : 0;
        String addressKey = "address." + attempts++;
        M module = null;
        String failure = null;
        try {
            if (candidate == null) {
                failure = "it is not installed, or not selected";
            } else if (!candidate.probe().usable()) {
                failure = candidate.probe().detail();
            } else {
                module = wiring.build(candidate);
                bootstrap.publish(addressKey, module.address());
            }
        } catch (RuntimeException | LinkageError e) {
            failure = reasonFor(e);
        }
        StartUpVoting.Outcome outcome = voting.voteWithFlags(failure, flags);
        if (module != null && outcome.failure() == null) {
            outcome = voting.voteWithFlags(connect(module, addressKey), flags);
        }
        if (module != null && outcome.failure() == null) {
            inUse.put(path(framework, name), module);
            return Optional.of(module);
        }
        String reason = String.valueOf(outcome.failure());
        drop(framework, name, module, reason);
        if (outcome.flags() == REQUESTED) {
            throw mca.settings()
                    .invalid(framework.name() + ".select", framework.name() + " " + name + " is not usable: " + reason);
        }
        return Optional.empty();
    }

    void drop(Framework<?> framework, String name, @Nullable ComponentModule module, String reason) {
        inUse.remove(path(framework, name));
        reasons.put(path(framework, name), reason);
        DroppedComponents.note(path(framework, name), reason);
        if (module != null) {
            wiring.discard(module);
        }
    }

    /** An exception that gives each component's reason after {@code problem}. */
    SetupException refusal(Framework<?> framework, String problem) {
        Map<String, String> all = new LinkedHashMap<>();
        String prefix = path(framework, "");
        reasons.forEach((path, reason) -> {
            if (path.startsWith(prefix)) {
                all.put(path.substring(prefix.length()), reason);
            }
        });
        all.putAll(mca.passedOver(framework));
        return new SetupException(list(problem, all));
    }

    /** The counters of all modules in use, as {@code framework.component.counter}. */
    Map<String, Long> counters() {
        Map<String, Long> all = new TreeMap<>();
        inUse.forEach((path, module) -> module.counters().forEach((name, value) -> all.put(path + "." + name, value)));
        return all;
    }

    private @Nullable String connect(ComponentModule module, String addressKey) {
        try {
            module.connect(pe -> bootstrap.lookup(pe, addressKey));
            return null;
        } catch (RuntimeException | LinkageError e) {
            return reasonFor(e);
        }
    }

    /** A failed job or a bad setting is no reason to try the next component. */
    private static String reasonFor(Throwable e) {
        if (e instanceof PeerLostException || e instanceof ShmemException || e instanceof SetupException) {
            throw (RuntimeException) e;
        }
        return e.getMessage() != null ? e.getMessage() : e.toString();
    }

    private static String path(Framework<?> framework, String name) {
        return String.join(".", framework.name(), name);
    }

    private static String list(String problem, Map<String, String> reasons) {
        StringBuilder text = new StringBuilder(problem);
        reasons.forEach(
                (name, reason) -> text.append("\n  ").append(name).append(": ").append(reason));
        return text.toString();
    }
}
