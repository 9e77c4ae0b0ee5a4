/** One member's part of a distributed map: encoded entries in a hash table. Nothing here communicates. */
@NullMarked
package io.jshmem.data.table;

import org.jspecify.annotations.NullMarked;
