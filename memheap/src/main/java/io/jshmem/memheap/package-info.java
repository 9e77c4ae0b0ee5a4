/** The symmetric heap: its segments, their keys, and its growth on all PEs together. */
package io.jshmem.memheap;
