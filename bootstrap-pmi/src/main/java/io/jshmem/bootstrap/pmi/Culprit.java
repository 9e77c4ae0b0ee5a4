package io.jshmem.bootstrap.pmi;

import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Whose fault an exception is. The API's exceptions go by name, since components do not see the runtime. */
enum Culprit {
    /** This PE's alone, as far as it knows. */
    PROGRAM(Set.of()),
    /** A bad setting, which most often all PEs meet together. */
    CONFIGURATION(Set.of("io.jshmem.ConfigurationException", "io.jshmem.spi.SetupException")),
    /** One that all members of a team throw together. */
    TEAM(Set.of("io.jshmem.CollectiveMismatchException", "io.jshmem.HeapExhaustedException")),
    /** It only follows another PE's failure. */
    PEER(Set.of("io.jshmem.PeerFailedException", "io.jshmem.spi.PeerLostException"));

    /** Causes can form a cycle. */
    private static final int DEEPEST_CAUSE = 32;

    @SuppressWarnings("ImmutableEnumChecker") // from Set.of
    private final Set<String> classes;

    Culprit(Set<String> classes) {
        this.classes = classes;
    }

    static Culprit of(Throwable thrown) {
        if (chain(thrown).anyMatch(PEER::covers)) {
            return PEER;
        }
        return CONFIGURATION.covers(thrown) ? CONFIGURATION : TEAM.covers(thrown) ? TEAM : PROGRAM;
    }

    /** {@code thrown} and its causes. */
    static Stream<Throwable> chain(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(DEEPEST_CAUSE);
    }

    /** The job's exit status, the same as under {@code jshmem run}. */
    int status() {
        return this == CONFIGURATION ? 2 : 1;
    }

    private boolean covers(Throwable thrown) {
        return classes.contains(thrown.getClass().getName());
    }
}
