/** Chooses the components on all PEs together, builds the layers from the bottom up, and takes them down again. */
package io.jshmem.runtime.startup;
