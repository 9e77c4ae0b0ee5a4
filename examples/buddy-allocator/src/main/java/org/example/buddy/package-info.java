/** A binary buddy allocator for jshmem's symmetric heap. */
@NullMarked
package org.example.buddy;

import org.jspecify.annotations.NullMarked;
