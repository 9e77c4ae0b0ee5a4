/** The framework {@code sshmem}: where the memory of the symmetric heap comes from. */
package io.jshmem.spi.sshmem;
