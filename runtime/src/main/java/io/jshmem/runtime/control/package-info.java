/**
 * The control protocol between a PE and whatever coordinates its job: {@code jshmem run} over a Unix socket, or PE 0 over
 * TCP. It carries published values, fences and news of the job's end. None of it is for applications.
 */
@NullMarked
package io.jshmem.runtime.control;

import org.jspecify.annotations.NullMarked;
