/** Runs a jshmem job as a stage of Apache Spark. */
@NullMarked
package io.jshmem.spark;

import org.jspecify.annotations.NullMarked;
