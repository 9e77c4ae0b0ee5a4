/** {@link io.jshmem.junit.ShmemTest} runs a JUnit 5 method on every PE of a job of threads. */
package io.jshmem.junit;
