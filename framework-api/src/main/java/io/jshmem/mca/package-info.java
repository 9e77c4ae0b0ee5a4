/**
 * Finds the installed components, merges the settings from all their sources, chooses among the components, and builds
 * the chosen ones with Guice. The name is that of Open MPI's Modular Component Architecture.
 */
package io.jshmem.mca;
