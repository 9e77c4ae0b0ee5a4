package io.jshmem.runtime.team;

import io.jshmem.runtime.profile.WaitCause;
import io.jshmem.runtime.progress.SideWork;
import io.jshmem.runtime.progress.Wait;
import org.jspecify.annotations.Nullable;

/** A wait for other members, within the collective that is under way on a team. */
abstract class CollectiveWait implements Wait {
    private final TeamState team;

    CollectiveWait(TeamState team) {
        this.team = team;
    }

    @Override
    public final WaitCause cause() {
        return WaitCause.COLLECTIVE;
    }

    @Override
    public final String describe() {
        return team.call() + " on team " + team.name();
    }

    @Override
    public final @Nullable SideWork sideWork() {
        return team.voting().sideWork();
    }
}
