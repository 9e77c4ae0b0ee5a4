/** Broadcasts, exchanges, reductions and scans, written once for all element types. */
package io.jshmem.runtime.collective;
