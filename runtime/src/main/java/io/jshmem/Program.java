package io.jshmem;

/** What every PE of a job runs. */
@FunctionalInterface
public interface Program {
    /** Runs on one PE. Throwing fails the whole job. */
    void run(Shmem shmem) throws Exception;
}
