/**
 * The life of arrays and windows: allocating, exposing and freeing on all PEs together, and the tables that the hot
 * path reads.
 */
package io.jshmem.runtime.memory;
