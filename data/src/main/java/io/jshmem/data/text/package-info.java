/** Finds text files, cuts them into shares and reads their lines. Nothing here communicates. */
@NullMarked
package io.jshmem.data.text;

import org.jspecify.annotations.NullMarked;
