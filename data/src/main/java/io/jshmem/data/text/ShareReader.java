package io.jshmem.data.text;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the lines or the rows of a share of one file. */
public interface ShareReader<T> extends Closeable {
    /** Null at the end of the share. */
    @Nullable
    T next() throws IOException;
}
