/** The framework {@code memheap}: where in a segment of the symmetric heap each array goes. */
package io.jshmem.spi.memheap;
