/**
 * The driver for libfabric, on the plumbing of {@code spml-common}. Puts and gets are libfabric's writes and reads.
 * Atomics are messages that the target's CPU applies, so they work on every provider and agree with the CPU's own.
 */
package io.jshmem.spml.ofi;
