/** The allocator {@code bestfit}, which places each array in the smallest free block that holds it. */
package io.jshmem.memheap.bestfit;
