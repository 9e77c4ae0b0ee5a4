/** What programs over a team's data need: text and CSV files, a map, partitions, grids and their halos, NumPy files, exact sums and checkpoints. A collective fails on every member or on none. Files lie on a file system that all members see, and their failures are {@link java.io.UncheckedIOException}s. */
@NullMarked
package io.jshmem.data;

import org.jspecify.annotations.NullMarked;
