/** The bootstraps that need no launcher: PEs as threads of one JVM, and a job of one PE. */
package io.jshmem.runtime.bootstrap;
