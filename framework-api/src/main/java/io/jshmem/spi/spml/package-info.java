/** The framework {@code spml}: transports, which carry puts, gets, atomics and parcels to other PEs. */
package io.jshmem.spi.spml;
