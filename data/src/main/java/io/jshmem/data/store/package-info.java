/** The files of a checkpoint, and the renames that make a step appear whole. Nothing here communicates. */
@NullMarked
package io.jshmem.data.store;

import org.jspecify.annotations.NullMarked;
