/** The {@code jshmem} command: its options, and the way from a PROGRAM to a PE's command line. */
@NullMarked
package io.jshmem.launcher;

import org.jspecify.annotations.NullMarked;
