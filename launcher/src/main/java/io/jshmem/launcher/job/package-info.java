/** Runs the PEs of {@code jshmem run} as processes, carries their output and says how the job ended. */
@NullMarked
package io.jshmem.launcher.job;

import org.jspecify.annotations.NullMarked;
