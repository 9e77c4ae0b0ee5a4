/**
 * Joins a job that mpirun, mpiexec or srun started. {@code Launcher} hides whether it speaks PMIx or PMI-1, and {@code
 * Ending} ends the job early where no launcher of ours is there to do it.
 */
package io.jshmem.bootstrap.pmi;
