/** What the tests of several modules share. */
@NullMarked
package io.jshmem.testing;

import org.jspecify.annotations.NullMarked;
