/**
 * Finds a CSV file's header, and where each share's rows start. FastCSV parses the rows. Nothing here communicates.
 *
 * <p>Whether a line break ends a row depends on all that lies before it. So each member works out the {@link
 * io.jshmem.data.csv.Transition} of its own bytes, and a scan over the members gives each its exact starting state.
 */
@NullMarked
package io.jshmem.data.csv;

import org.jspecify.annotations.NullMarked;
