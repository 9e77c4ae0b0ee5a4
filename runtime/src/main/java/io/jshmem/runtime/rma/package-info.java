/**
 * One-sided operations behind a context: each is routed through mapped memory or a transport, and ordered and completed
 * with the others. The order check and the profile's counting wrap that path.
 */
package io.jshmem.runtime.rma;
