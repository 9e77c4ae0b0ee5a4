/** The transport {@code sm}: mapped memory between neighbours, and requests for what cannot be mapped. */
package io.jshmem.spml.sm;
