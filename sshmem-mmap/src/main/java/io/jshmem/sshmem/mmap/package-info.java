/** The provider {@code mmap}: memory that neighbours can map, from a memfd or a file. */
package io.jshmem.sshmem.mmap;
