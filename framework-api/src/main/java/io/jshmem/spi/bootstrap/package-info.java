/** The framework {@code bootstrap}: how a process learns its place in a job, and exchanges addresses at start-up. */
package io.jshmem.spi.bootstrap;
