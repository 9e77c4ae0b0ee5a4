/** The memory provider {@code arena}, which stands in for {@code mmap} where there are no native calls. */
@NullMarked
package io.jshmem.sshmem.arena;

import org.jspecify.annotations.NullMarked;
