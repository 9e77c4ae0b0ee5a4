/** Measures a PE: its traffic, its waiting time, and events for Java Flight Recorder. The lowest layer. */
package io.jshmem.runtime.profile;
