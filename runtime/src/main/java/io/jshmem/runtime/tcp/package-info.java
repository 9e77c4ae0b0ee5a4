/**
 * The bootstrap {@code tcp}, for PEs that an engine or a scheduler started. PE 0 listens, and coordinates the job as the
 * launcher would. Every PE, PE 0 too, keeps one connection to that coordinator, whose end tells of the PE's death.
 */
@NullMarked
package io.jshmem.runtime.tcp;

import org.jspecify.annotations.NullMarked;
