/**
 * The PE's one wait loop, and the job's health, which ends every wait. It moves no data: it runs the pollers that
 * higher layers give it.
 */
package io.jshmem.runtime.progress;
