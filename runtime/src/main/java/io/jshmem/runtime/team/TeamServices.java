package io.jshmem.runtime.team;

import io.jshmem.runtime.link.FrameQueues;
import io.jshmem.runtime.profile.Profile;
import io.jshmem.runtime.progress.Health;
import io.jshmem.runtime.progress.ProgressLoop;
import org.jspecify.annotations.Nullable;

/**
 * What every team of a PE uses.
 *
 * @param ballotsCarryData whether messengers join all groups, so that data can ride with the leaders' ballots
 */
public record TeamServices(
        ProgressLoop waits,
        Health health,
        FrameQueues frames,
        WideStageArea wideStage,
        boolean ballotsCarryData,
        @Nullable Profile profile) {}
