/** The {@code jshmem} command: its options, and the way from a PROGRAM to a PE's command line. */
package io.jshmem.launcher;
