/**
 * Turns values into bytes and back. {@code LayoutPlanner} reads a type once and gives a tree of layouts, which a {@code
 * Format} wraps for its callers. The package uses nothing else in the runtime.
 */
@NullMarked
package io.jshmem.runtime.codec;

import org.jspecify.annotations.NullMarked;
