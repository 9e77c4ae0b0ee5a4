/** Runs the PEs of {@code jshmem run} as processes, carries their output and says how the job ended. */
package io.jshmem.launcher.job;
