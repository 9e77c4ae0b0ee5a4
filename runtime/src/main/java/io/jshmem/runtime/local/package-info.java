/**
 * The PE's side of {@code jshmem run}: the bootstrap {@code local}, the main class of every PE, and the control protocol
 * that it shares with the launcher. None of it is for applications.
 */
@NullMarked
package io.jshmem.runtime.local;

import org.jspecify.annotations.NullMarked;
