/** The Java twins of the C benchmarks, through the public API. */
package io.jshmem.bench;
