package io.jshmem.runtime.team;

import io.jshmem.runtime.link.Links;
import io.jshmem.runtime.profile.Profile;
import io.jshmem.runtime.progress.Health;
import io.jshmem.runtime.progress.ProgressLoop;
import org.jspecify.annotations.Nullable;

/** What every team of a PE uses. */
public record TeamServices(
        ProgressLoop waits,
        Health health,
        Links links,
        ScratchPool scratch,
        @Nullable Profile profile) {}
