/** Chosen cells of an array, and their copies as packed bytes. Nothing here communicates. */
@NullMarked
package io.jshmem.data.cells;

import org.jspecify.annotations.NullMarked;
