/** The conformance kit: a suite of numbered rules for each framework, which runs a component in a job of threads. */
package io.jshmem.tck;
