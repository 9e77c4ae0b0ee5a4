package io.jshmem.it.matrix;

import io.jshmem.Shmem;

/** Longer runs of some of the usual cases. A column must ask for them. */
public final class StressCases {
    private StressCases() {}

    static void thousandsOfTeamsComeAndGo(Shmem shmem) {
        TeamCases.destroyAndReuse(shmem, 3000);
    }

    static void threadsCountUnderALock(Shmem shmem) {
        ThreadCases.countUnderALock(shmem, 100);
    }

    static void threadsCountWithAtomics(Shmem shmem) {
        ThreadCases.countWithAtomics(shmem, 4000);
    }

    static void manyRandomPrograms(Shmem shmem) {
        RandomProgramCases.runPrograms(shmem, 8, 200);
    }
}
