/** The PE's side of {@code jshmem run}: the bootstrap {@code local}, and the main class of every PE. */
@NullMarked
package io.jshmem.runtime.local;

import org.jspecify.annotations.NullMarked;
